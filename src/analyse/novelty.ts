import type { Report, TestReport, WaiverReport } from "../model/report.ts";
import type { Context, Test } from "./context.ts";
import { numbered, testName } from "./queries/compare.ts";

/** What counts as new for `--strict`: what the baseline lacks, or without one, what the diff touched. */
export interface Novelty {
  test(test: Test): boolean;
  skip(test: Test): boolean;
  waivers(all: readonly WaiverReport[]): WaiverReport[];
}

function againstBaseline({ tests }: Context, baseline: Report): Novelty {
  const absentFrom = (before: TestReport[], now: Test[]): ((test: Test) => boolean) => {
    const old = numbered(before, testName);
    const added = [...numbered(now, ({ evidence }) => testName(evidence))].filter(([key]) => !old.has(key));
    const found = new Set(added.map(([, test]) => test));
    return (test) => found.has(test);
  };
  const waiverName = ({ file, test = "", code }: WaiverReport): string => `${file}\0${test}\0${code}`;
  return {
    test: absentFrom(baseline.tests, tests),
    skip: absentFrom(
      baseline.tests.filter(({ outcome }) => outcome === "skipped"),
      tests.filter(({ evidence }) => evidence.outcome === "skipped"),
    ),
    waivers(all) {
      const old = numbered(baseline.waivers, waiverName);
      return [...numbered(all, waiverName)].flatMap(([key, waiver]) => (old.has(key) ? [] : [waiver]));
    },
  };
}

export function noveltyOf(context: Context): Novelty {
  const { baseline, isNew = () => true } = context.options;
  if (baseline) return againstBaseline(context, baseline);
  const test = ({ evidence }: Test): boolean => isNew(evidence.file, evidence.line);
  return { test, skip: test, waivers: (all) => all.filter(({ file, line }) => isNew(file, line)) };
}
