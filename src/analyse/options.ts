import type { Rules } from "../model/config.ts";
import { unpack } from "../model/int-set.ts";
import type { Report } from "../model/report.ts";
import type { Verification } from "../model/verification.ts";
import type { Stop } from "../model/words.ts";
import type { Writing } from "../model/writing.ts";

export interface AnalyseOptions {
  /** In place of those that the evidence carries. */
  rules?: Rules;
  /** The lines that changed since `base`, by path. */
  patch?: { base: string; lines: ReadonlyMap<string, readonly number[]> };
  /** Why a change that is being gated has no `patch`, and the next step, with no last full stop. */
  patchFault?: string;
  /** An earlier report. Findings that it has too do not block. */
  baseline?: Report;
  /** Any new fake test, skip or waiver blocks. */
  strict?: boolean;
  /** For `strict` without a baseline: whether the test or comment at this place is new. Without it, all are. */
  isNew?: (file: string, line: number | undefined) => boolean;
  /** Whether the base lacks the very text of the test at this place. `isNew` also holds where its surroundings changed. */
  isWritten?: (file: string, line: number | undefined) => boolean;
  /** As `isNew`, but an edit inside another test does not count. */
  isNewSkip?: (file: string, line: number | undefined) => boolean;
  /** By path: the lines of the skipped tests that the base skipped too. */
  skippedAtBase?: ReadonlyMap<string, readonly number[]>;
  /** Why the run was ended from outside. */
  stop?: Stop | null;
  /** One shard that has just run. It judges its own tests, and neither completeness nor thresholds. */
  loneShard?: boolean;
  /** What `agent write` did. It fails where no test got in. */
  writing?: Writing;
  notes?: readonly string[];
}

/** What `verify` saw in the commit outranks what the caller reads from a working tree, which may be another. */
export function withVerification(options: AnalyseOptions, verification: Verification | undefined): AnalyseOptions {
  if (!verification) return options;
  const { stop, strict, patch, unchanged } = verification;
  const byPath = (files: { path: string; lines: string }[] = []): Map<string, number[]> =>
    new Map(files.map(({ path, lines }) => [path, unpack(lines)]));
  const old = byPath(unchanged);
  return {
    ...options,
    rules: undefined,
    stop: stop ?? options.stop,
    strict: strict || options.strict,
    patch: patch ? { base: patch.base, lines: byPath(patch.files) } : options.patch,
    isNew: unchanged ? (file, line) => !old.get(file)?.includes(line ?? 0) : options.isNew,
    skippedAtBase: byPath(verification.skippedAtBase),
  };
}
