import { expect, test } from "vitest";
import { editsOfLua } from "../../../../../src/mutate/plan/lua-edits.ts";
import { parseTree } from "../../../../../src/source/tree-sitter.ts";
import { diffs } from "../../../../support/mutants.ts";

test.each([
  ["comparison", "x = a == b", ["a == b => a ~= b"]],
  ["boundary", "x = a <= b", ["a <= b => a < b"]],
  ["arithmetic", "x = a * b .. c", ["a * b => a / b"]],
  ["logical", "x = a and b or c", ["a and b or c => (a and b) and c", "a and b => (a or b)"]],
  ["fallback", "x = count or 0; if a or b then end", ["count or 0 => count"]],
  ["negate-condition", "if a then elseif not b then end", ["a => not (a)", "not b => (b)"]],
  ["force-condition", "while a do end repeat until b", ["a => false", "b => true"]],
  ["remove-write", "function f() local a = 1; t.n = 2 end", ["t.n = 2 =>"]],
  ["remove-call", "function f() table.insert(t, x) error(e) end", ["table.insert(t, x) =>"]],
  ["remove-throw", "function f() error(e) end", ["error(e) =>"]],
  ["return-value", "function f() g(); return a end", ["a => nil"]],
  ["literal", 'local m = require("m"); x = { "é", 2.0 }', ['{ "é", 2.0 } => {}', '"é" => ""', "2.0 => 3.0"]],
  ["empty-body", "function f() return a end function g() end", ["return a =>"]],
])("%s on `%s`", async (operator, text, expected) => {
  const tree = await parseTree("a.lua", text);
  expect(diffs(text, tree ? editsOfLua(tree.rootNode) : [], operator)).toEqual(expected);
});
