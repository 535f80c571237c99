import type { Report } from "./report.ts";

/** Those of the first release, whose reports do not list them. */
const FIRST_CODES = `zero-over-zero off-target no-assertion tautology swallowed-assertion pseudo-tested orphan
  owner-mismatch leaked-mock replacement-char no-result collection-failed lock-broken test-softened new-skip
  new-waiver`.split(/\s+/);

/** That a report lacks a finding says something only where it could have had it. */
export function knewCode({ codes = FIRST_CODES }: Report, code: string): boolean {
  return codes.includes(code);
}
