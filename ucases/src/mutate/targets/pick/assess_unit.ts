import { expect, test } from "vitest";
import { parseMutable } from "../../../../../src/mutate/plan/mutable-file.ts";
import { assess } from "../../../../../src/mutate/targets/pick.ts";

const DECISIONS = "if (a > 1) a++; if (a > 2) a--; if (a > 3) return a + 1;";
const body = (lines: number, code = DECISIONS) => `(a) { ${code}${"\n".repeat(lines - 1)}}`;
async function reasonFor(text: string, path = "a.ts") {
  const found = assess(await parseMutable(path, text)).find(({ name }) => /(^|\.)f$/.test(name));
  return found && ("reason" in found ? found.reason : "fit");
}

test.each([
  ["too-short", `export function f${body(14)}`],
  ["fit", `export function f${body(15)}`],
  ["fit", `export function f${body(80)}`],
  ["too-long", `export function f${body(81)}`],
  ["few-branches", `export function f${body(20, "if (a > 1) a++; if (a > 2) return a * 2 + 1;")}`],
  ["few-points", `export function f${body(20, "for (b of a); for (b of a); for (b of a);")}`],
  ["not-exported", `function f${body(20)}`],
  ["not-exported", `export class A { private f${body(20)} }`],
  ["fit", `class A { f${body(20)} } module.exports = { A };`],
  ["fit", `import { db } from "db"; const N = 1; export function f${body(20, `${DECISIONS} db(N);`)}`],
  ["unmockable", `let n = 0; const next = () => n++; export function f${body(20, `${DECISIONS} next();`)}`],
  ["unmockable", `export function f${body(20, `${DECISIONS} import(a);`)}`],
  ["unnamed", `export class A { set f${body(20)} get f() { return 1 } }`],
])("case %# is %s", async (reason, text) => {
  expect(await reasonFor(text)).toBe(reason);
});

test("Lua is assessed too, and words in its texts and comments are no branches", async () => {
  const lua = (head: string, code: string) => `local M = {}\n${head}(a)\n${code}${"\n".repeat(15)}end\nreturn M`;
  const code = "if a > 1 then a = a + 1 elseif a < 0 then a = a or 2 end";
  expect(await reasonFor(lua("function M.f", code), "a.lua")).toBe("fit");
  expect(await reasonFor(lua("local function f", code), "a.lua")).toBe("not-exported");
  expect(await reasonFor(lua("function M.f", 'a = a + 1 + 2 + #"if or and" -- if for'), "a.lua")).toBe("few-branches");
});

test("says why a test cannot call a function", async () => {
  const found = assess(await parseMutable("a.ts", `function f${body(20)} export class A { private g${body(20)} }`));
  expect(found).toMatchObject([{ detail: "not exported" }, { detail: "private" }]);
});
