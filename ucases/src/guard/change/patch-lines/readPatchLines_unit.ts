import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readPatchLines } from "../../../../../src/guard/change/patch-lines.ts";
import { commit, git, repository } from "../../../../support/git.ts";
import { writeTree } from "../../../../support/scratch.ts";

function expectAsCommitted(root: string, files, lines: object) {
  const base = git(root, "rev-parse", "HEAD");
  const before = Object.fromEntries(readPatchLines(root, base, files));
  commit(root);
  expect([before, Object.fromEntries(readPatchLines(root, base, files))]).toEqual([lines, lines]);
}

test("a move that leaves an untracked shim has the changed lines that its commit will have", () => {
  const root = repository({ "keys.py": "a\nb\n" });
  git(root, "mv", "keys.py", "keyfn.py");
  writeTree(root, { "keys.py": "shim\n" });
  const files = [
    { path: "keyfn.py", status: "added", hunks: [{ before: 1, after: 1, lines: ["+a", "+b"] }] },
    { path: "keys.py", status: "edited", hunks: [{ before: 1, after: 1, lines: ["-a", "-b", "+shim"] }] },
  ];
  expectAsCommitted(root, files, { "keyfn.py": [1, 2], "keys.py": [1] });
});

test("a move that is not staged changes no line", () => {
  const root = repository({ "keys.py": "a\nb\n" });
  renameSync(join(root, "keys.py"), join(root, "keyfn.py"));
  expectAsCommitted(root, [{ path: "keyfn.py", status: "renamed", from: "keys.py", hunks: [] }], {});
});
