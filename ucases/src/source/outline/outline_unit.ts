import { expect, test } from "vitest";
import { unpack } from "../../../../src/model/int-set.ts";
import { outline } from "../../../../src/source/outline.ts";

async function outlined(path: string, ...lines: string[]) {
  const file = await outline(path, `${lines.join("\n")}\n`);
  const functions = file?.functions.map(({ name, line, bodyLine, endLine }) =>
    [name, line, bodyLine, endLine].join(" "),
  );
  return { functions, lines: unpack(file?.lines ?? "") };
}

test("Python: a body starts below the signature and the docstring, and a one-liner has none", async () => {
  const found = await outlined(
    "a.py",
    ...["@cached", "def total(", "    items=[],", "):", '    """Sum."""', "    def inner(): pass", "    return 1"],
    ...["class Cart:", "    async def add(self): return 1", "twice = lambda x: x * 2"],
  );
  expect(found).toEqual({
    functions: ["total 2 6 7", "Cart.add 9 10 9", "twice 10 11 10"],
    lines: [1, 2, 6, 7, 8, 9, 10],
  });
});

test("Lua: the returned table is no part of a name, and `end` is never the body", async () => {
  const found = await outlined(
    "a.lua",
    ...["local cart = { on = { save = function() end } }", "function cart.total()", "  local sum", "  return 1", "end"],
    ...["function Line:add()", "end", "hook(function()", "  run()", "end)", "return cart"],
  );
  const functions = ["on.save 1 2 1", "total 2 3 5", "Line.add 6 8 7", "hook() 8 9 10"];
  expect(found).toEqual({ functions, lines: [1, 2, 4, 6, 8, 9, 11] });
});

test("Go: a method goes by its receiver, and a declaration without a body is no function", async () => {
  const found = await outlined(
    "a.go",
    ...[
      "package a",
      "func (c *Cart[T]) Add() {",
      "\tdefer func() {}()",
      "}",
      "var hook = func() { run() }",
      "func asm()",
      "func _() { run() }",
    ],
  );
  expect(found).toEqual({ functions: ["Cart.Add 2 2 4", "hook 5 5 5"], lines: [2, 3, 5] });
});

test("JavaScript has its own parser, and another language has none", async () => {
  expect((await outline("a.ts", "export const f = () => 1;"))?.functions[0]?.name).toBe("f");
  expect(await outline("a.c", "int main() {}")).toBeUndefined();
});
