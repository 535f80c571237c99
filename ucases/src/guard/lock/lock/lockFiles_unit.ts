import { expect, test } from "vitest";
import { lockFiles, unlockFiles } from "../../../../../src/guard/lock/lock.ts";
import { scratch, writeTree } from "../../../../support/scratch.ts";

test("line endings and a BOM do not change a hash, but any other byte does", () => {
  const [one, other] = [Uint8Array.of(0xff), Uint8Array.of(0xfe)];
  const root = scratch({ a: "x\ny\n", b: "\uFEFFx\r\ny\r\n", c: "x\ny \n", d: one, e: other });
  const { files } = lockFiles(root, ["*"], false);
  expect(files.b).toBe(files.a);
  expect(new Set(Object.values(files)).size).toBe(4);
});

test("locking more leaves the earlier hashes alone, and what was hidden stays hidden", () => {
  const root = scratch({ "spec/a.js": "1", "app/[id].test.js": "2", "app/i.test.js": "3" });
  const first = lockFiles(root, ["./spec/"], true);
  writeTree(root, { "spec/a.js": "edited" });
  expect(lockFiles(root, ["app/[id].test.js"], false).files).toEqual({
    ...first.files,
    "app/[id].test.js": expect.any(String),
  });
  const again = lockFiles(root, ["spec/**"], false);
  expect(again.files["spec/a.js"]).not.toBe(first.files["spec/a.js"]);
  expect(again.patterns).toContainEqual({ glob: "spec/**", hidden: true });
  expect(Object.keys(unlockFiles(root, ["spec"]).files)).toEqual(["app/[id].test.js"]);
});

test("a glob that matches nothing, or leaves the project, is refused", () => {
  expect(() => lockFiles(scratch(), ["spec/**"], false)).toThrow(/matches no file/);
  expect(() => lockFiles(scratch(), ["../*"], false)).toThrow(/outside/);
});
