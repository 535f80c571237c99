import { expect, test } from "vitest";
import { dismissBugs, hashFunction, readEarlierBugs, saveOpenBugs } from "../../../../../src/agents/write/open-bugs.ts";
import type { OpenBug } from "../../../../../src/agents/write/suspected-bugs.ts";
import type { Report } from "../../../../../src/model/report.ts";
import { scratch, writeTree } from "../../../../support/scratch.ts";

const named = { file: "a.js", name: "fits" };
const bug: OpenBug = { test: "equal", code: "", message: "", fate: "failing", path: "t.js", text: "", callee: "fits" };

test("a suspected bug is open for later runs while its function's text is the same, until it is dismissed", () => {
  const root = scratch();
  function hashed(text: string, line = 1) {
    writeTree(root, { "a.js": text });
    return hashFunction(root, { functions: [{ ...named, line, endLine: line }] } as Report, named);
  }
  saveOpenBugs(root, hashed("a < b\n"), "first", [bug]);
  expect(readEarlierBugs(root, hashed("a < b\n"), "first")).toEqual([]);
  expect(readEarlierBugs(root, hashed("a <= b\n"), "second")).toEqual([]);
  expect(readEarlierBugs(root, hashed("// Moved\r\na < b\r\n", 2), "second")).toMatchObject([{ isEarlier: true }]);
  expect(dismissBugs(root, [{ ...named, name: "other" }])).toEqual([]);
  expect(dismissBugs(root, [named])).toHaveLength(1);
  expect(readEarlierBugs(root, hashed("a < b\n"), "second")).toEqual([]);
});

test("a damaged list is refused with its path", () => {
  const root = scratch({ "reports/proofline/suspected-bugs.json": "[1]" });
  expect(() => readEarlierBugs(root, { ...named, hash: "" }, "")).toThrow(/suspected-bugs.json is no list/);
});
