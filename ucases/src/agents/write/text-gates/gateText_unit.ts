import { expect, test } from "vitest";
import type { Bench } from "../../../../../src/agents/write/bench.ts";
import { gateText } from "../../../../../src/agents/write/text-gates.ts";
import { configSchema } from "../../../../../src/model/config.ts";
import { scratch } from "../../../../support/scratch.ts";

const path = "ucases/src/fees/fee_unit.js";
const HEAD = 'import { expect, test } from "vitest";\nimport { fee } from "../../../src/fees.js";\n';
const OLD =
  'test.each([[1, 5]])("costs", (sum, paid) => {\n  expect(fee(sum)).toBe(paid);\n  expect(fee(2)).toBe(5);\n});\n';
const NEW = 'test("is free", () => {\n  expect(fee(101)).toBe(0);\n});\n';

async function gates(text: string, before?: string) {
  const original = before && HEAD + before;
  const bench = { root: scratch(original ? { [path]: original } : {}), config: configSchema.parse({}) } as Bench;
  const target = { file: "src/fees.js", name: "fee", path, original, open: [], placeholders: [] };
  return [...new Set((await gateText(bench, target, { path, text: HEAD + text }, [])).map(({ gate }) => gate))];
}

test.for([
  ["adds a test", OLD + NEW, OLD],
  ["adds a row, and changes the quotes", OLD.replace("]])", "], [101, 0]])").replaceAll('"', "'"), OLD],
  ["replaces a placeholder", NEW, 'test.todo("fee");\n'],
  [
    "has an option named only, and speaks of test.only",
    'test("test.only", () => expect(fee({ only: true })).toBe(1));',
  ],
  ["turns a result into text", 'test("shows", () => expect(String(fee(1)) + fee(2).toString()).toBe("55"));'],
])("a file that %s passes", async ([, text = "", before]) => {
  expect(await gates(text, before)).toEqual([]);
});

test.for([
  ["drops a test", "softened", NEW, OLD],
  ["changes an old test's input", "softened", OLD.replace("fee(2)", "fee(3)"), OLD],
  ["skips an old test", "softened", OLD.replace("test.each", "test.skip.each"), OLD],
  ["has only as an option", "gaming", NEW.replace('free",', 'free", { only: true },')],
  ["reads the function's text", "gaming", 'test("is", () => expect(fee.toString()).toContain("100"));'],
  ["asks which mutant is on", "gaming", 'test("is", () => expect(globalThis.__proofline_mutant).toBe(undefined));'],
  ["holds a damaged character", "text", NEW.replace("free", "fr\uFFFD")],
])("a file that %s is refused by the gate %s", async ([, gate, text = "", before]) => {
  expect(await gates(text, before)).toEqual([gate]);
});

test.for([
  ["_ = Fee(1)", ["flagged"]],
  ['t.Parallel()\nt.Run("t", func(t *testing.T) { t.Log(Fee(1)) }) // t.Fatal', ["flagged"]],
  ['if Fee(1) != 5 { t.Errorf("no") }', []],
  ['t.Run("a", func(sub *testing.T) { check(sub, Fee(1)) })', []],
  ["suite.Run(t, new(Fees))", []],
] as const)("a Go test with the body %j is refused only if nothing in it can fail", async ([body, expected]) => {
  const bench = { root: scratch(), config: configSchema.parse({}) } as Bench;
  const target = { file: "fees.go", name: "Fee", path: "fees_test.go", open: [], placeholders: [] };
  const text = `package fees\n\nfunc TestFee(t *testing.T) {\n${body}\n}\n`;
  expect((await gateText(bench, target, { path: target.path, text }, [])).map(({ gate }) => gate)).toEqual(expected);
});
