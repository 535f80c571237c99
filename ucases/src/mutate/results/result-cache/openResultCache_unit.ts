import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openResultCache } from "../../../../../src/mutate/results/result-cache.ts";
import { scratch } from "../../../../support/scratch.ts";

const result = (testFile: string) => ({ kind: "unreliable" as const, testFile, tests: "A" });
const killer = (test: string) => ({ kind: "killer" as const, mutant: "m", file: "t.ts", test });

function written() {
  const path = join(scratch(), "out/cache.jsonl");
  const resultCache = openResultCache(path, new Set(), true);
  for (const entry of [result("same"), result("changed"), killer("old"), killer("new")]) resultCache.add(entry);
  return path;
}

test("results are kept for unchanged test files only, and the latest killer for all", () => {
  expect(openResultCache(written(), new Set(["same"]), true).past).toEqual([killer("new"), result("same")]);
});

test("a line that a kill cut short loses only itself, and spoils no later one", () => {
  const path = written();
  const testFiles = new Set(["same", "later"]);
  appendFileSync(path, 'null\n{"kind":"results","un');
  openResultCache(path, testFiles, true).add(result("later"));
  expect(openResultCache(path, testFiles, true).past).toEqual([killer("new"), result("same"), result("later")]);
});

test("without reuse it starts empty", () => {
  expect(openResultCache(written(), new Set(["same"]), false).past).toEqual([]);
});
