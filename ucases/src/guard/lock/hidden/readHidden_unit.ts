import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readHidden } from "../../../../../src/guard/lock/hidden.ts";
import { commit, git, repository } from "../../../../support/git.ts";
import { writeTree } from "../../../../support/scratch.ts";

const hiding = (glob) => JSON.stringify({ formatVersion: 1, patterns: [{ glob, hidden: true }], files: {} });

test("a file is hidden by a lock above or below the root, on disk, in HEAD, on the default branch or in a given commit", () => {
  const top = repository({ "proofline.lock": hiding("app/above/**"), "app/proofline.lock": hiding("main/**") });
  git(top, "checkout", "-qb", "work");
  const given = commit(top, { "app/proofline.lock": hiding("given/**") });
  commit(top, { "app/proofline.lock": hiding("head/**"), "app/part/proofline.lock": hiding("**/*.secret.js") });
  writeTree(top, { "app/proofline.lock": hiding("disk/**"), "app/new/proofline.lock": hiding("a.js") });
  rmSync(join(top, "proofline.lock"));

  const { isHidden } = readHidden(join(top, "app"), { commit: given });
  const hidden = ["above/a.js", "main/a.js", "given/a.js", "head/a.js", "disk/a.js", "part/a.secret.js", "new/a.js"];
  expect([...hidden, "a.secret.js", "part/a.js"].filter(isHidden)).toEqual(hidden);
});

test("a damaged lock is refused, and where it is skipped the committed one still hides", () => {
  const root = repository({ "proofline.lock": hiding("hidden/**") });
  writeTree(root, { "proofline.lock": "{" });
  expect(() => readHidden(root)).toThrow(/proofline.lock cannot be read/);
  expect(readHidden(root, { skipsDamaged: true }).isHidden("hidden/a.js")).toBe(true);
});
