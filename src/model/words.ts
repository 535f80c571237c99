// The closed lists of the contract. They stand apart from the schemas so that using one does not load zod.

export const STATES = ["measured", "zero", "not-run", "collection-failed"] as const;
export type State = (typeof STATES)[number];

export const OUTCOMES = ["passed", "failed", "skipped", "no-result"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** What became of a passing test. */
export const STANDINGS = ["flagged", "clear", "excused", "not-checked"] as const;
export type Standing = (typeof STANDINGS)[number];

/** Why a finding of the baseline is gone. */
export const FATES = ["fixed", "deleted", "excused", "still-fake", "failing", "not-checked"] as const;
export type Fate = (typeof FATES)[number];

export const VERDICTS = ["PASS", "FAIL", "INCONCLUSIVE"] as const;
export type Verdict = (typeof VERDICTS)[number];

export const MUTANT_STATUSES = ["killed", "survived", "timeout", "not-covered", "error"] as const;
export type MutantStatus = (typeof MUTANT_STATUSES)[number];

export const EXIT = { PASS: 0, FAIL: 1, usage: 2, INCONCLUSIVE: 3, cap: 124, stall: 125, signal: 143 } as const;

/** Why the watchdog ended a process. */
export const STOPS = ["cap", "stall", "signal"] as const;
export type Stop = (typeof STOPS)[number];
