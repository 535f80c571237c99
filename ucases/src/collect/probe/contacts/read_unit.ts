import { expect, test } from "vitest";
import { collectOne } from "../../../../support/in-process.ts";

test.each([
  ["const got = double(2);", ["read-filled"]],
  ["const got = []; fill(got);", ["read-filled"]],
  ["let got; each((n) => { got = n; });", ["read-filled"]],
  ["const first = double(2); const got = first + 1;", ["read-filled"]],
  ["const got = [4]; double(2);", []],
])("a test that reads the variable of %s has the contacts %j", async (top, contacts) => {
  expect((await collectOne("expect(got).toBeDefined()", top)).contacts).toEqual(contacts);
});
