import type { Context, Test } from "../context.ts";
import { onTest, passingWhere, type Raised } from "../raised.ts";
import type { Rule } from "../rule.ts";

function cannotFail({ evidence: { assertions, checks, contacts } }: Test): boolean {
  if (!assertions || contacts?.includes("types")) return false;
  const ran = checks.filter(({ count }) => count > 0);
  // An assertion inside a library has no check, and may compare anything.
  const allSeen = ran.reduce((sum, { count }) => sum + count, 0) === assertions;
  return allSeen && ran.every(({ compares }) => compares !== "values");
}

export function tautology(context: Context): Raised[] {
  const message =
    "Each of its assertions compares only literals, or a value with itself. Compare what the product gives with the value that you expect.";
  return passingWhere(context, cannotFail).map((test) => onTest(test, message));
}

export const rule: Rule = {
  code: "tautology",
  rank: 40,
  level: "warn",
  strict: true,
  waivable: true,
  configurable: true,
  title: "Cannot fail",
  seen: "Each assertion compares only literals, or a value with itself.",
  advice: "Compare what the product gives with the value that you expect.",
  explanation: [
    "`expect(true).toBe(true)` and `expect(result).toBe(result)` pass whatever the product does. A name that can only stand for one of those counts too: `const ok = true`, or `const expected = result`.",
    "A single assertion on a real value, with a custom matcher, or in a library, clears the test.",
  ],
  find: tautology,
};
