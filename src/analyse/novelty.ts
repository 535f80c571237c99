import { DISMISSAL_CODE } from "../model/mutation.ts";
import type { Report, TestReport, WaiverReport } from "../model/report.ts";
import type { Context, Test } from "./context.ts";
import { numbered, testName } from "./numbered.ts";

/** What counts as new for `--strict`: what the baseline lacks, or without one, what the diff touched. */
export interface Novelty {
  test(test: Test): boolean;
  skip(test: Test): boolean;
  waivers: WaiverReport[];
}

function againstBaseline({ tests, options: { patch } }: Context, baseline: Report, waivers: WaiverReport[]): Novelty {
  const absentFrom = (before: TestReport[], now: Test[]): ((test: Test) => boolean) => {
    const old = numbered(before, testName);
    const added = [...numbered(now, ({ evidence }) => testName(evidence))].filter(([key]) => !old.has(key));
    const found = new Set(added.map(([, test]) => test));
    return (test) => found.has(test);
  };
  const waiverName = ({ file, test = "", code }: WaiverReport): string => `${file}\0${test}\0${code}`;
  const oldWaivers = numbered(baseline.waivers, waiverName);
  // A baseline lists only the dismissals of what it mutated, so its silence alone does not make one new.
  const mayBeNew = ({ file, line, code }: WaiverReport): boolean =>
    code !== DISMISSAL_CODE ||
    Boolean(patch ? patch.lines.get(file)?.includes(line) : baseline.mutants?.some((each) => each.file === file));
  return {
    test: absentFrom(baseline.tests, tests),
    skip: absentFrom(
      baseline.tests.filter(({ outcome }) => outcome === "skipped"),
      tests.filter(({ evidence }) => evidence.outcome === "skipped"),
    ),
    waivers: [...numbered(waivers, waiverName)]
      .flatMap(([key, waiver]) => (oldWaivers.has(key) ? [] : [waiver]))
      .filter(mayBeNew),
  };
}

export function noveltyOf(context: Context, waivers: WaiverReport[]): Novelty {
  const { baseline, skippedAtBase, isNew = () => true, isNewSkip = isNew } = context.options;
  if (baseline) return againstBaseline(context, baseline, waivers);
  const test = ({ evidence }: Test): boolean => isNew(evidence.file, evidence.line);
  const skip = ({ evidence: { file, line } }: Test): boolean =>
    isNew(file, line) && isNewSkip(file, line) && !skippedAtBase?.get(file)?.includes(line ?? 0);
  return { test, skip, waivers: waivers.filter(({ file, line }) => isNew(file, line)) };
}
