import { expect, test } from "vitest";
import { collectTests } from "../../../../support/in-process.ts";

const SUPPORT = `export const same = require("node:assert").strictEqual;
export const t = require("chai").assert;
export const quiet = (a, b) => a === b;
globalThis.eqUnderTest = same;`;
const TOP = `import * as common from "./common"; import { t } from "./common"; const chai = require("chai");
const context = Object.create({ a: t }); const done = () => {};`;
const COUNTS = {
  "common.same(double(1), 2)": 1,
  "t.isNumber(double(1))": 1,
  "eqUnderTest(double(1), 2)": 1,
  "(function () { this.a.equal(double(1), 2); }).call(context)": 1,
  "new chai.Assertion(double(1)).to.equal(2)": 1,
  'await later(2).then(require("node:assert").equal.bind(null, 2))': 1,
  "done(double(1) === 2 ? undefined : new Error())": 1,
  "common.quiet(double(1), 2)": 0,
  "({ equal() {} }).equal(double(1), 2)": 0,
};

test("an assert function counts under any name, and a function that only looks like one does not", async () => {
  const bodies = Object.keys(COUNTS);
  const tests = bodies.map((body) => `test(${JSON.stringify(body)}, async () => { ${body}; });`);
  const { evidence } = await collectTests([TOP, ...tests].join("\n"), { "test/common.ts": SUPPORT });
  Reflect.deleteProperty(globalThis, "eqUnderTest");
  expect(Object.fromEntries(bodies.map((body) => [body, evidence(body).assertions]))).toEqual(COUNTS);
});
