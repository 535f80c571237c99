import type { Result } from "../../../collect/records.ts";
import { testErrorOf } from "../../../collect/test-error.ts";
import type { TestError } from "../../../model/test-evidence.ts";
import type { Failure, NodeTest } from "../internals.ts";

export function nameOf({ parent, name }: NodeTest): string {
  return parent?.parent ? `${nameOf(parent)} > ${name}` : name;
}

/** Node wraps what a test threw. */
export function errorOf(root: string, failure: Failure): TestError {
  const { cause, failureType, message } = failure;
  const error = testErrorOf(root, failureType && cause !== undefined ? cause : failure);
  return failureType === "hookFailed" && !error.message.includes(message)
    ? { ...error, message: `${message}: ${error.message}` }
    : error;
}

/** A `todo` test runs, but its outcome counts for nothing. One that was cancelled before it began has none. */
export function resultOf(root: string, test: NodeTest, hasBegun: boolean): Result {
  if (test.isTodo || test.filtered || (test.skipped && (test.passed || !hasBegun))) return { outcome: "skipped" };
  if (test.cancelled && !hasBegun) return { outcome: "no-result" };
  return {
    outcome: test.passed ? "passed" : "failed",
    milliseconds: test.duration(),
    ...(Boolean(test.expectFailure) && { expectedFailure: true }),
    ...(!test.passed && test.error && { error: errorOf(root, test.error) }),
  };
}
