import type { Comparison, Finding } from "./report.ts";
import type { Fate } from "./words.ts";

/** What a person is shown: one accusation a test. Programs read them all. */
export function mostTelling<Each extends Finding>(findings: readonly Each[]): Each[] {
  return findings.filter(({ outranked }) => !outranked);
}

/** How many of those are new since the baseline, and how many are gone for each reason. */
export function changesShown(
  findings: readonly Finding[],
  baseline: Comparison,
): { fresh: number; gone(fate: Fate): number } {
  const ids = new Set(baseline.newFindings);
  return {
    fresh: mostTelling(findings).filter(({ id }) => ids.has(id)).length,
    gone: (wanted) => mostTelling(baseline.fixedFindings).filter(({ fate = "fixed" }) => fate === wanted).length,
  };
}
