import { expect, test } from "vitest";
import { collectOne } from "../../../../support/in-process.ts";

test.each([
  ["expect(LIMIT).toBe(9)", ["read-export"]],
  ['expect(new OutOfStock("x").message).toBe("x")', ["constructed"]],
  ['expect(typeof double).toBe("function")', []],
  ['expect(double.name).toBe("double")', []],
  ["expect(Shelf.prototype.put).toBeDefined()", []],
])("%s has the contacts %j", async (body, contacts) => {
  expect((await collectOne(body)).contacts).toEqual(contacts);
});
