import type { Context } from "../context.ts";
import { onTest, type Raised } from "../raised.ts";

export function swallowedAssertion({ tests }: Context): Raised[] {
  return tests.flatMap((test) => {
    const { outcome, expectedFailure, checks } = test.evidence;
    const check = outcome === "passed" && !expectedFailure && checks.find(({ swallowed }) => swallowed);
    if (!check) return [];
    const message = `The assertion at ${check.file}:${check.line} failed, the failure was caught, and the test passed. Remove the catch, or throw the error again.`;
    return [onTest(test, "swallowed-assertion", "warn", message)];
  });
}
