import { expect, test } from "vitest";
import { weaknessOf } from "../../../../../src/mutate/results/advice.ts";
import { mutantsOf } from "../../../../support/mutants.ts";

test.each([
  ["fallback", "default-parameter", "function f(a = 1) {}"],
  ["fallback", "optional-chain", "a?.b"],
  ["boundary", "boundary", "if (a < 0) throw b"],
  ["state", "empty-body", "function f() { a.push(1) }"],
  ["other", "empty-body", "function f() { return a }"],
  ["illegal-input", "force-condition", "if (a < 0) throw b"],
  ["enumeration", "remove-case", "switch (a) { case 1: }"],
  ["enumeration", "literal", "const RATES = { EUR: 0.9, GBP: 0.8 }"],
])("%s is what a surviving %s shows in `%s`", async (weakness, operator, text) => {
  const mutants = (await mutantsOf(text)).filter((each) => each.operator === operator);
  expect([...new Set(mutants.map(weaknessOf))]).toEqual([weakness]);
});
