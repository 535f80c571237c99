import { listSome } from "../../model/phrases.ts";
import type { Context, Test } from "../context.ts";
import { sameTest } from "../raised.ts";
import type { Rule } from "../rule.ts";
import { flagged, type Ruling } from "../ruling.ts";
import { noAssertion } from "./no-assertion.ts";

export function unreachedAssertion(context: Context, test: Test): Ruling | undefined {
  const { unreached, expectedFailure, line } = test.evidence;
  if (!unreached || expectedFailure || noAssertion(context, test)?.checked === "flagged") return undefined;
  // The rows of a table, and each of the runner's projects, are cases of one test. The first speaks for all.
  const cases = test.file.tests.filter(({ evidence }) => evidence.line === line && evidence.outcome === "passed");
  const lines = unreached.filter((each) => cases.every(({ evidence }) => evidence.unreached?.includes(each)));
  if (lines.length === 0 || sameTest(cases[0] as Test) !== sameTest(test)) return undefined;
  const which = lines.length > 1 ? "assertions at lines" : "assertion at line";
  return flagged(
    `The ${which} ${listSome(lines.map(String))} never ran. Assert the condition that leads there, or remove what cannot be reached.`,
  );
}

export const rule: Rule = {
  code: "unreached-assertion",
  rank: 170,
  level: "warn",
  kind: "advice",
  needsRevision: 2,
  waivable: true,
  configurable: true,
  title: "Never reaches an assertion",
  seen: "An assertion in a passing test's body ran in none of its cases.",
  advice: "Assert the condition that leads to it, or remove it.",
  gist: "Each has an assertion that never ran. Assert the condition that leads to it, or remove it.",
  explanation: [
    "The assertion stands in a branch that was not taken, a loop over an empty list, a `catch` that caught nothing, or a callback that was not called. The rows of an `each` table count together, and the finding is on the first.",
    "It is not raised for an assertion that can only fail (`fail()`, `expect(true).toBe(false)`), for one under a condition on the platform or the environment, or for either half of `try { expect A } catch { expect B }`.",
  ],
  judge: unreachedAssertion,
};
