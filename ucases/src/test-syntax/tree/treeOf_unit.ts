import { expect, test } from "vitest";
import { parseJavaScript } from "../../../../src/source/javascript/parse.ts";
import { treeOf } from "../../../../src/test-syntax/tree.ts";

test.each([
  ["f(a); var a;", "VariableDeclarator", 1, false],
  ["let a; { const a = 1; a; a; } (a as any) = 2;", "VariableDeclarator", 0, true],
  ["enum a { b } let c: a = a.b;", "TSEnumDeclaration", 1, false],
  ['import { a } from "m"; export { a }; x.a; ({ a: 1, a });', "ImportSpecifier", 1, false],
  ["class a { b = a; } @a class c {}", "ClassDeclaration", 2, false],
  ["const a = {}; <a.B />;", "VariableDeclarator", 1, false],
  ["function f({ b: [a = 1] }) { a++; return a; }", "FunctionDeclaration", 1, true],
])("in %s, a is made by a %s, is read %i times, and reassigned: %s", (text, type, reads, isReassigned) => {
  const binding = treeOf(parseJavaScript("a.tsx", text)).bindings.find(({ name }) => name === "a");
  expect(binding).toMatchObject({
    declaration: { type },
    reads: { length: reads },
    writes: { length: Number(isReassigned) },
  });
});
