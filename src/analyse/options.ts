import type { Rules } from "../model/config.ts";
import type { Finding, Report } from "../model/report.ts";
import type { Stop } from "../model/words.ts";

export interface AnalyseOptions {
  /** In place of those that the evidence carries. */
  rules?: Rules;
  /** The lines that changed since `base`, by path. */
  patch?: { base: string; lines: ReadonlyMap<string, readonly number[]> };
  /** An earlier report. Findings that it has too do not block. */
  baseline?: Report;
  /** Any new fake test, skip or waiver blocks. */
  strict?: boolean;
  /** For `strict` without a baseline: whether the test or comment at this place is new. Without it, all are. */
  isNew?: (file: string, line: number | undefined) => boolean;
  /** Why the run was ended from outside. */
  stop?: Stop | null;
  /** One shard that has just run. It judges its own tests, and neither completeness nor thresholds. */
  loneShard?: boolean;
  /** Findings that the evidence does not show. No comment waives them. */
  findings?: readonly Omit<Finding, "id">[];
  /** More reasons for FAIL. */
  failures?: readonly string[];
  /** More reasons for INCONCLUSIVE. */
  missing?: readonly string[];
  notes?: readonly string[];
}
