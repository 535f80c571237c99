import { expect, test } from "vitest";
import { collectOne, collectTests } from "../../../../support/in-process.ts";

test.each([
  ["expect(LIMIT).toBe(9)", ["read-export"]],
  ['expect(new OutOfStock("x").message).toBe("x")', ["constructed"]],
  ['expect(typeof double).toBe("function")', []],
  ['expect(double.name).toBe("double")', []],
  ["expect(Shelf.prototype.put).toBeDefined()", []],
])("%s has the contacts %j", async (body, contacts) => {
  expect((await collectOne(body)).contacts).toEqual(contacts);
});

test.each([
  ['export { LIMIT as shared } from "../src/stock";', ["read-export"]],
  ["class Rig {} export const shared = new Rig();", []],
])("a value that two helpers pass on from `%s` has the contacts %j", async (origin, contacts) => {
  const { evidence } = await collectTests(
    'import { shared } from "./helpers"; test("it", () => { expect(shared).toBeDefined(); });',
    { "test/helpers.ts": 'import { shared } from "./inner"; export { shared };', "test/inner.ts": origin },
  );
  expect(evidence("it").contacts).toEqual(contacts);
});

test("a module that is only handed to Sinon to be stubbed is not read", async () => {
  const top = 'import * as stock from "../src/stock"; const sandbox = { stub() {} };';
  expect((await collectOne('sandbox.stub(stock, "double"); expect(1).toBe(1)', top)).contacts).toEqual([]);
});
