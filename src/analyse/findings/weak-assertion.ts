import { areAllAssertionsSeen } from "../all-seen.ts";
import type { Context, Test } from "../context.ts";
import type { Rule } from "../rule.ts";
import { flagged, type Ruling } from "../ruling.ts";
import { executedProduct } from "./zero-over-zero.ts";

export function weakAssertion(context: Context, test: Test): Ruling | undefined {
  const { checks, contacts, expectedFailure } = test.evidence;
  const real = checks.filter(({ compares }) => compares === "values");
  if (!areAllAssertionsSeen(test.evidence) || real.length === 0 || !real.every(({ weak }) => weak)) return undefined;
  if (expectedFailure || contacts?.includes("types")) return undefined;
  // A test that never met the product has worse to answer for.
  if (!contacts?.length && !executedProduct(context, test)) return undefined;
  return flagged(
    "Each of its assertions only asks that a value exists or has a type, which most wrong results do too. Compare the value with the one that you expect.",
  );
}

export const rule: Rule = {
  code: "weak-assertion",
  rank: 180,
  level: "warn",
  kind: "advice",
  needsRevision: 2,
  waivable: true,
  configurable: true,
  title: "Asks little",
  seen: "Every assertion only asks that a value exists, has a type, or is of the class that the test just constructed.",
  advice: "Compare the value with the one that you expect.",
  explanation: [
    '`toBeDefined()`, `not.toBeNull()`, `toBeTruthy()` of an object, `typeof x === "string"` and `expect(new Cart()).toBeInstanceOf(Cart)` pass for most wrong results.',
    "The truth of a boolean and an expected absence are not this. Nor is it weak to ask that an error was caught, that a callback gave a value, or that a search such as `list.find(…)` or `getByText(…)` found one.",
  ],
  judge: weakAssertion,
};
