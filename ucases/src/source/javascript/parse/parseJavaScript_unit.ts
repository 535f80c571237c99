import { expect, test } from "vitest";
import { parseJavaScript } from "../../../../../src/source/javascript/parse.ts";

const around =
  (open: string, middle: string, close = "") =>
  (count: number) =>
    open.repeat(count) + middle + close.repeat(count);

const DEEP = {
  sums: around("", "1", "\n + 1"),
  parentheses: around("(", "1", ")"),
  "unclosed brackets": around("[", ""),
  "lists of closing brackets": around('["]", /]/,', "1", "]"),
  objects: around("({ a: ", "1", "})"),
  callbacks: around("f(function () { g();", "", "})"),
  "else if": around("if (a) { b(); } else ", "c;"),
  "else if without braces": around("if (a) return b;\nelse ", "c;"),
  ifs: around("if (a)\n", "b"),
  labels: around("a: ", "b"),
  arrows: around("a => ", "1"),
  conditions: around("a ? b : ", "c"),
  assignments: around("a = ", "1"),
  negations: around("!", "a"),
  awaits: around("await ", "a"),
  constructors: around("new ", "A"),
  casts: around("", "a", " as A"),
  calls: around("", "a", "\n.b()"),
  templates: around("`${", "1", "}`"),
  tags: around('<a b="c">some text ', "", "</a>"),
  types: (count: number) => `type A = ${around("B<C, ", "D", ">")(count)}`,
};

test.each(Object.entries(DEEP))("refuses %s that would overflow a stack", (_, textOf) => {
  for (const count of [3000, 200_000]) expect(() => parseJavaScript("a.tsx", textOf(count))).toThrow("too deeply");
});

test.each([
  ["statements with no semicolons", "const a = b(c)\n".repeat(20_000).replaceAll("const ", "var ")],
  ["a table", `[${'{ a: [1, "(", /\\(/] },'.repeat(20_000)}]`],
  ["a union of names", `type Icon = ${'| "name"\n'.repeat(10_000)}`],
  ["quoted members", `interface A {\n${'"a-b"?: Array<string>\n'.repeat(10_000)}}`],
  ["methods that give nothing", `interface A {\n${"a(): void\n".repeat(10_000)}}`],
  ["cases that fall through", `switch (a) { ${"case 1: ".repeat(10_000)} }`],
  ["one if after another", "if (a) b(); else c();\n".repeat(10_000)],
  ["tags side by side", `<a>${"<b c={d}>it's (one)</b><br />\n".repeat(10_000)}</a>`],
  ["a sum of 900 terms", DEEP.sums(900)],
  ["500 times else if", DEEP["else if"](500)],
])("parses %s", (_, text) => {
  expect(parseJavaScript("a.tsx", text).program.body.length).toBeGreaterThan(0);
});
