import type { Context } from "../context.ts";
import { onTest, type Raised } from "../raised.ts";
import type { Rule } from "../rule.ts";

export function swallowedAssertion({ tests }: Context): Raised[] {
  return tests.flatMap((test) => {
    const { outcome, expectedFailure, checks } = test.evidence;
    const check = outcome === "passed" && !expectedFailure && checks.find(({ swallowed }) => swallowed);
    if (!check) return [];
    const message = `The assertion at ${check.file}:${check.line} failed, the failure was caught, and the test passed. Remove the catch, or throw the error again.`;
    return [onTest(test, message)];
  });
}

export const rule: Rule = {
  code: "swallowed-assertion",
  rank: 50,
  level: "warn",
  kind: "fake",
  strict: true,
  waivable: true,
  configurable: true,
  title: "Hides a failed assertion",
  seen: "An assertion failed, and the test caught it.",
  advice: "Remove the catch, or throw the error again. To check that something throws, use `toThrow` or `rejects`.",
  gist: "In each, an assertion failed, the failure was caught, and the test passed. Remove the catch.",
  explanation: [
    'A `catch` or `.catch()` took the failure, so the test passed. The message gives the assertion\'s line. It is also raised for a `throw new Error("should have thrown")` that lands in its own `catch`.',
    "Retrying helpers (`poll`, `waitFor`), expected failures, a failure that the test goes on to examine, and a `catch` that checks for the other acceptable result are not this.",
  ],
  find: swallowedAssertion,
};
