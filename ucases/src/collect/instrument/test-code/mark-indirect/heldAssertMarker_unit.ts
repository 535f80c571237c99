import { expect, test } from "vitest";
import { collectOne } from "../../../../../support/in-process.ts";

test.each([
  "const same = assert.deepEqual; same(double(1), 2);",
  "const same = isEven(2) ? assert.equal : assert.notEqual; same(double(1), 2);",
  "const same = assert.equal.bind(assert); same(double(1), 2);",
  "for (const row of [{ same: assert.equal }]) row.same(double(1), 2);",
  "[isEven(2)].forEach(assert.ok);",
])("%s makes one assertion", async (body) => {
  expect((await collectOne(body)).assertions).toBe(1);
});
