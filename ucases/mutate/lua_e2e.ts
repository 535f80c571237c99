import { expect, test } from "vitest";
import { reportOf } from "../support/cli.ts";
import { git, repository } from "../support/git.ts";
import { lacks } from "../support/needs.ts";

const ARGS = ["mutate", "--each", "lua5.4 {lua-hook} {file}", "--coverage", "reports/lua.stats"];
const CART = `local M = {}
function M.total(items)
  local sum, at = 0, 1
  while items[at] do
    sum = sum + items[at].price + (items[at].tax or 0)
    at = at + 1
  end
  return sum
end
function M.audit(trail)
  trail.last = true
end
function M.unused()
  return 7
end
return M
`;
const FILES = {
  "src/cart.lua": CART,
  "ucases/src/cart/total_unit.lua": 'assert(require("src.cart").total({ { price = 2, tax = 1 } }) == 3)\n',
  "ucases/src/cart/audit_unit.lua": 'require("src.cart").audit({})\n',
};

test.skipIf(lacks("lua5.4"))("Lua is mutated in a copy, and its statuses stay apart", async () => {
  const root = repository(FILES);
  const { report } = await reportOf(root, ARGS);
  const statuses = Object.fromEntries(
    report.mutants?.map((each) => [`${each.original} => ${each.replacement}`, each.status]) ?? [],
  );
  expect(statuses).toMatchObject({
    "sum + items[at].price => sum - items[at].price": "killed",
    "items[at].tax or 0 => items[at].tax and 0": "killed",
    "items[at].tax or 0 => items[at].tax": "survived",
    "at = at + 1 => ": "timeout",
    "7 => 8": "not-covered",
  });
  expect(report.findings.filter(({ code }) => code === "pseudo-tested").map(({ file }) => file)).toEqual([
    "ucases/src/cart/audit_unit.lua",
  ]);
  expect([report.verdict, git(root, "status", "--porcelain")]).toEqual(["PASS", ""]);
});

test.skipIf(lacks("lua5.4"))(
  "a command that loads the project and not the copy gives errors, and no survivor",
  async () => {
    const root = repository(FILES);
    const { report } = await reportOf(root, ARGS, { env: { LUA_PATH: `${root}/?.lua` } });
    expect(new Set(report.mutants?.map(({ status }) => status))).toEqual(new Set(["error", "not-covered"]));
    expect([report.verdict, report.reasons.join()]).toEqual(["INCONCLUSIVE", expect.stringContaining("relative path")]);
  },
);
