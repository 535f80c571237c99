import { relative } from "node:path";
import { expect, test } from "vitest";
import { denoTestFiles } from "../../../../../../src/runners/deno/collect/test-files.ts";
import { denoConfigs } from "../../../../../../src/runners/deno/config.ts";
import { scratch } from "../../../../../support/scratch.ts";

const NAMES = [
  "a_test.ts",
  "latest.ts",
  "src/b.test.tsx",
  "src/__tests__/c.js",
  "src/check.ts",
  "node_modules/x/test.js",
];

function found(config: object) {
  const root = scratch({ "deno.json": JSON.stringify(config), ...Object.fromEntries(NAMES.map((name) => [name, ""])) });
  return denoTestFiles(root, [], denoConfigs(undefined))
    .map((file) => relative(root, file))
    .sort();
}

test("finds the files that Deno's names take for tests", () => {
  expect(found({})).toEqual(["a_test.ts", "src/__tests__/c.js", "src/b.test.tsx"]);
});

test("keeps to test.include, where a file that is named outright needs no test's name", () => {
  expect(found({ test: { include: ["src/__tests__", "src/check.ts"] } })).toEqual([
    "src/__tests__/c.js",
    "src/check.ts",
  ]);
});
