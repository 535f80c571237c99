import { expect, test } from "vitest";
import { emptyStubs } from "../../../../../src/agents/build/empty-stubs.ts";

test("new functions are emptied, with those inside them, and one that was there before is kept", async () => {
  const old = "export function old() { return 1; }\n";
  const text = `${old}export function a() { const b = () => 1; throw b; }\nexport function c() { throw 1; }\n`;
  expect(await emptyStubs("a.js", text, old)).toBe(`${old}export function a() {}\nexport function c() {}\n`);
});

test("a stub of Go gives its zero values", async () => {
  const text = 'package a\nfunc A() (int, error) {\n\tpanic("not built")\n}\n';
  expect(await emptyStubs("a.go", text)).toContain("if true { return 0, nil }");
});
