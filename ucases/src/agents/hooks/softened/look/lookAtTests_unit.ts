import { expect, test } from "vitest";
import { lookAtTests } from "../../../../../../src/agents/hooks/softened/look.ts";
import { isAsItWas } from "../../../../../../src/agents/hooks/softened/state.ts";
import { lockFiles } from "../../../../../../src/guard/lock/lock.ts";
import { commit, git, repository } from "../../../../../support/git.ts";
import { writeTree } from "../../../../../support/scratch.ts";

const file = (...tests: string[]) => ['import { expect, test } from "vitest";', ...tests].join("\n");
const ADDS = 'test("adds", () => expect(add(1, 2)).toBe(3));';
const OLD_SKIP = 'test.skip("waits", () => expect(wait()).toBe(1));';

test("a branch's new skips and loosened assertions are found, but no old skip, and nothing of a hidden test", async () => {
  const root = repository({
    "a.test.js": file(ADDS, OLD_SKIP),
    "b.test.js": file(ADDS.replaceAll("add", "sum")),
    "h.test.js": file(ADDS.replaceAll("add", "hide")),
  });
  lockFiles(root, ["h.test.js"], true);
  git(root, "switch", "--quiet", "--create", "work");
  commit(root, { "a.test.js": file(ADDS.replace("toBe(3)", "toBeDefined()"), OLD_SKIP) });
  writeTree(root, {
    "b.test.js": file(ADDS.replaceAll("add", "sum").replace("test", "test.skip")),
    "c.test.js": file('test.skip("is new", () => expect(fresh()).toBe(2));'),
    "h.test.js": file(),
  });
  expect((await lookAtTests(root)).notices.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^a.test.js:2 "adds": An assertion was loosened: .*toBe\(3\) → .*toBeDefined/),
    expect.stringMatching(/^b.test.js:2 "sums": The test is now skipped/),
    expect.stringMatching(/^c.test.js:2 "is new": A new test is skipped/),
  ]);
});

test.each([
  ["src/a.js", false],
  ["src/b.js", false],
  ["src/a.test.js", true],
  ["src/b.test.js", true],
  ["src/more/c.test.js", true],
  ["ucases/b_unit.ts", true],
  ["vitest.config.js", true],
])("after %s is written, it is %s that another look is due", async (path, isDue) => {
  const root = repository({ "src/a.js": "", "src/a.test.js": "", "ucases/a_unit.ts": "" });
  const { watched } = await lookAtTests(root);
  writeTree(root, { [path]: "// new" });
  expect(watched.some((each) => !isAsItWas(root, each))).toBe(isDue);
});
