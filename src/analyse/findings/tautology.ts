import { areAllAssertionsSeen } from "../all-seen.ts";
import type { Context, Test } from "../context.ts";
import type { Rule } from "../rule.ts";
import { excused, flagged, type Ruling } from "../ruling.ts";

export function tautology(_: Context, { evidence }: Test): Ruling | undefined {
  const { assertions, checks, contacts } = evidence;
  const ran = checks.filter(({ count }) => count > 0);
  if (!assertions || !areAllAssertionsSeen(evidence) || ran.some(({ compares }) => compares === "values"))
    return undefined;
  if (contacts?.includes("types")) return excused("types", "It tests types.");
  return flagged(
    "Each of its assertions compares only literals, or a value with itself. Compare what the product gives with the value that you expect.",
  );
}

export const rule: Rule = {
  code: "tautology",
  rank: 40,
  level: "warn",
  kind: "fake",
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
  judge: tautology,
};
