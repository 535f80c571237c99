import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { isBranchName } from "../../../../../src/service/http/fields.ts";

test("it takes the names that git takes for a branch", () => {
  const names =
    "main release/2.0 é a$(b) a@b -a a..b a/ /a a//b a. .a a/.b a.lock a.lock/b a:b a* a@{1 a\\b a~1 HEAD".split(" ");
  const byGit = (name: string) => spawnSync("git", ["check-ref-format", "--branch", name]).status === 0;
  expect(names.filter((name) => isBranchName(name))).toEqual(names.filter(byGit));
});
