import { join } from "node:path";
import { expect, test } from "vitest";
import { changedLines } from "../../../../src/system/git.ts";
import { commit, git, repository } from "../../../support/git.ts";
import { writeTree } from "../../../support/scratch.ts";

test("it gives this branch's lines, committed or not, by their path from the root", () => {
  const top = repository({
    "app/a b.js": "1\n2\n3\n",
    'app/é"q.js': "1\n",
    "app/old.js": "a\nb\nc\nd\n",
    "app/crlf.js": "1\n",
  });
  git(top, "branch", "work");
  commit(top, { "app/theirs.js": "1\n" });
  git(top, "checkout", "--quiet", "work");
  git(top, "mv", "app/old.js", "app/moved.js");
  commit(top, { "app/a b.js": "1\n++ two\n3\n4\n", "outside.js": "1\n" });
  writeTree(top, { 'app/é"q.js': "0\n1\n", "app/new.js": "1\n2", "app/crlf.js": "1\r\n" });
  expect(Object.fromEntries(changedLines(join(top, "app"), "main"))).toEqual({
    "a b.js": [2, 4],
    'é"q.js': [1],
    "new.js": [1, 2],
  });
});

test("a ref that is unknown, or looks like an option, is refused", () => {
  expect(() => changedLines(repository({}), "--output=x")).toThrow(/knows no commit "--output=x"/);
});
