import type { Comparison, Finding } from "./report.ts";

/** What a person is shown: one accusation a test. Programs read them all. */
export function mostTelling<Each extends Finding>(findings: readonly Each[]): Each[] {
  return findings.filter(({ outranked }) => !outranked);
}

/** How many of those are new since the baseline, and how many are fixed. */
export function changesShown(findings: readonly Finding[], baseline: Comparison): { fresh: number; fixed: number } {
  const ids = new Set(baseline.newFindings);
  return {
    fresh: mostTelling(findings).filter(({ id }) => ids.has(id)).length,
    fixed: mostTelling(baseline.fixedFindings).length,
  };
}
