import type { Context, Test } from "../context.ts";
import { onTest, passingWhere, type Raised } from "../raised.ts";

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
  return passingWhere(context, cannotFail).map((test) => onTest(test, "tautology", "warn", message));
}
