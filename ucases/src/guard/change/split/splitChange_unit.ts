import { expect, test } from "vitest";
import { splitChange } from "../../../../../src/guard/change/split.ts";
import { sidesOf } from "../../../../support/change.ts";

const PROJECT = {
  "src/cart.js": 'import rates from "./rates.json";',
  "src/rates.json": "1",
  "src/cases.json": "1",
  "src/cart.test.js": 'import cases from "./cases.json"; import { aCart } from "./testing/build.js";',
  "src/testing/build.js": 'import { vi } from "vitest";',
  "bin/tool": "#!/usr/bin/env node",
  "test/tool.test.js": 'spawn("bin/tool");',
  "tools/prepare.js": "1",
  "vitest.config.js": 'export default { test: { setupFiles: ["./tools/prepare.js"] } };',
  "package.json": '{ "scripts": { "test": "vitest run", "lint": "a" } }',
};

test.each([
  ["src/cart.js", "code"],
  ["src/rates.json", "code"],
  ["bin/tool", "code"],
  ["schema.sql", "code"],
  ["src/cart.test.js", "tests"],
  ["src/cases.json", "tests"],
  ["src/testing/build.js", "tests"],
  ["vitest.config.js", "tests"],
  ["fixtures/big.csv", "tests"],
  ["src/__snapshots__/cart.test.js.snap", "tests"],
])("%s is among the %s", (path, side) => {
  const { code, tests } = splitChange(...sidesOf(PROJECT, { [path]: `${PROJECT[path] ?? ""} ` }));
  expect({ code, tests }).toEqual({ code: [], tests: [], [side]: [path] });
});

test("prose and Proofline's own files are neither", () => {
  const { code, tests } = splitChange(...sidesOf(PROJECT, { "README.md": "a", "proofline.config.json": "{}" }));
  expect([...code, ...tests]).toEqual([]);
});

test.each([
  ['"vitest run"', '"vitest run --retry 3"', ["package.json"]],
  ['"lint": "a"', '"lint": "b"', []],
])("a manifest in which %s becomes %s sets the runner up anew: %j", (from, to, configs) => {
  const edits = { "package.json": PROJECT["package.json"].replace(from, to) };
  expect(splitChange(...sidesOf(PROJECT, edits)).configs).toEqual(configs);
});
