import type { TestEvidence } from "../model/test-evidence.ts";

/** An assertion inside a library is counted but has no check, and may ask anything. */
export function areAllAssertionsSeen({ assertions, checks }: TestEvidence): boolean {
  return checks.reduce((sum, { count }) => sum + count, 0) === assertions;
}
