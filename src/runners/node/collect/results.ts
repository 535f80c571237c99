import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../../../collect/records.ts";
import { testErrorOf } from "../../../collect/test-error.ts";
import type { TestError } from "../../../model/test-evidence.ts";
import type { Failure, NodeTest } from "../internals.ts";

const MOST_QUOTED = 200;

export function nameOf({ parent, name }: NodeTest): string {
  return parent?.parent ? `${nameOf(parent)} > ${name}` : name;
}

/** A failed `assert.ok` quotes the code at its column, which the probes have moved. */
function withTrueSource(root: string, thrown: unknown): TestError {
  const error = testErrorOf(root, thrown);
  const { generatedMessage, operator, expected } = Object(thrown) as Record<string, unknown>;
  if (!generatedMessage || operator !== "==" || expected !== true || !error.at) return error;
  try {
    const line = readFileSync(join(root, error.at.file), "utf8").split("\n")[error.at.line - 1] ?? "";
    return { ...error, message: `AssertionError: A value was falsy in: ${line.trim().slice(0, MOST_QUOTED)}` };
  } catch {
    return error;
  }
}

/** Node wraps what a test threw. */
export function errorOf(root: string, failure: Failure): TestError {
  const { cause, failureType, message } = failure;
  const error = withTrueSource(root, failureType && cause !== undefined ? cause : failure);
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
