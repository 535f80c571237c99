// Reads jest-circus's tree of blocks and tests.
import { inspect } from "node:util";
import type { Result } from "../../../collect/records.ts";
import { testErrorOf } from "../../../collect/test-error.ts";
import type { TestError } from "../../../model/test-evidence.ts";
import type { Block, State, Test } from "../internals.ts";

export function titlesOf({ name, parent }: Block | Test): string[] {
  return parent ? [...titlesOf(parent), String(name)] : [];
}

export function testsIn(block: Block): Test[] {
  return block.children.flatMap((child) => (child.type === "test" ? child : testsIn(child)));
}

export function isSkipped(test: Test, { hasFocusedTests, testNamePattern }: State): boolean {
  if (test.mode === "skip" || test.mode === "todo" || test.parent.mode === "skip") return true;
  return (hasFocusedTests && test.mode !== "only") || testNamePattern?.test(titlesOf(test).join(" ")) === false;
}

const shown = (value: unknown): string => inspect(value, { depth: 8, sorted: true, compact: false });

/** Jest keeps a pair where it can: what was thrown, and an error made where the test or hook was declared. */
export function errorOf(root: string, entry: unknown): TestError {
  const [thrown, declared] = Array.isArray(entry) ? entry : [entry];
  const { name, message, stack, matcherResult, expected, actual, code } = Object(thrown) as Record<string, unknown>;
  if (typeof stack !== "string") {
    const text = typeof thrown === "string" ? thrown : (message ?? `thrown: ${inspect(thrown)}`);
    return testErrorOf(root, { message: text, stack: Object(declared).stack });
  }
  const compared = Object(code === "ERR_ASSERTION" ? { expected, actual } : matcherResult) as Record<string, unknown>;
  const sides = "expected" in compared && { expected: shown(compared.expected), actual: shown(compared.actual) };
  return testErrorOf(root, { name, message, stack, ...sides });
}

export function resultOf(root: string, test: Test): Result {
  if (test.status === "skip" || test.status === "todo") return { outcome: "skipped" };
  const [error] = test.errors;
  const hasFailed = test.errors.length > 0;
  return {
    outcome: hasFailed ? "failed" : "passed",
    milliseconds: test.duration ?? undefined,
    flaky: !hasFailed && test.invocations > 1,
    expectedFailure: test.failing,
    error: hasFailed ? errorOf(root, error) : undefined,
  };
}
