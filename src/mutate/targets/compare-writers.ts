// Two test writers, over several reports a side. One run says little: the same writer varies by points from run to run.
import { UsageError } from "../../model/errors.ts";
import { listSome } from "../../model/phrases.ts";
import type { Count } from "../../model/primitives.ts";
import type { Report } from "../../model/report.ts";
import { functionKey } from "../plan/test-files.ts";

export interface Run {
  name: string;
  report: Report;
}

/** In percent. */
export interface Spread {
  mean: number;
  /** The sample's standard deviation. Null for one run. */
  deviation: number | null;
  least: number;
  most: number;
}

export type Reading = "cannot-tell" | "noise" | "may-matter" | "worth-acting-on";

export interface Measure {
  a: Spread;
  b: Spread;
  /** B's mean less A's, in points, to one decimal. */
  difference: number;
  reading: Reading;
}

export interface WriterComparison {
  runs: { a: number; b: number };
  targets: string[];
  mutants: number;
  /** Functions that some report mutated, but not all of them, or not in the same version. */
  leftOut: string[];
  killRate: Measure;
  /** Null where the targets have no coverable line. */
  coverage: Measure | null;
}

export const LEAST_RUNS = 3;
const NOISE_POINTS = 3;
const ACTION_POINTS = 6;

function spreadOf(values: number[]): Spread {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  const deviation = values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : null;
  return { mean, deviation, least: Math.min(...values), most: Math.max(...values) };
}

function measureOf(countsA: Count[], countsB: Count[]): Measure {
  const percents = (counts: Count[]): number[] => counts.map(({ covered, total }) => (100 * covered) / total);
  const a = spreadOf(percents(countsA));
  const b = spreadOf(percents(countsB));
  // The reading follows the figure as it is shown.
  const size = Math.round(Math.abs(b.mean - a.mean) * 10) / 10;
  const bySize = size < NOISE_POINTS ? "noise" : size <= ACTION_POINTS ? "may-matter" : "worth-acting-on";
  const reading = Math.min(countsA.length, countsB.length) < LEAST_RUNS ? "cannot-tell" : bySize;
  return { a, b, difference: b.mean < a.mean && size > 0 ? -size : size, reading };
}

function testedIn({ name, report }: Run): Map<string, { target: string; killed: boolean }> {
  if (!report.mutants) throw new UsageError(`${name} has no mutants. Make each report with proofline mutate.`);
  if (report.verdict === "INCONCLUSIVE" && report.mutants.some(({ status }) => status === "error")) {
    throw new UsageError(`${name} is from a run that did not test all its mutants. Run proofline mutate again.`);
  }
  const tested = report.mutants.filter((mutant) => mutant.status !== "error" && mutant.function !== undefined);
  return new Map(
    tested.map(({ id, file, function: holder = "", status }) => [
      id,
      { target: functionKey(file, holder), killed: status === "killed" || status === "timeout" },
    ]),
  );
}

/** Only mutants that every report tested count. An id holds its function's text, so they are the same code too. */
export function compareWriters(a: Run[], b: Run[], wanted?: { file: string; name: string }[]): WriterComparison {
  const runs = [...a, ...b];
  const tested = runs.map(testedIn);
  const asked = wanted && new Set(wanted.map(({ file, name }) => functionKey(file, name)));
  const common = [...(tested[0] ?? [])].filter(
    ([id, { target }]) => (asked?.has(target) ?? true) && tested.every((each) => each.has(id)),
  );
  const targets = new Set(common.map(([, { target }]) => target));
  const seen = asked ?? new Set(tested.flatMap((each) => [...each.values()].map(({ target }) => target)));
  const leftOut = [...seen].filter((target) => !targets.has(target)).sort();
  const nextStep = "Run proofline mutate on one commit, with the same --targets, for each.";
  if (asked && leftOut.length > 0) {
    const names = listSome(leftOut.map((target) => JSON.stringify(target)));
    throw new UsageError(`Not every report has the same mutants of ${names}. ${nextStep}`);
  }
  if (targets.size === 0) throw new UsageError(`The reports have no mutated function in common. ${nextStep}`);

  const kills = tested.map((each) => ({
    covered: common.filter(([id]) => each.get(id)?.killed).length,
    total: common.length,
  }));
  const lines = runs.map(({ report }) =>
    report.functions
      .filter(({ file, name }) => targets.has(functionKey(file, name)))
      .reduce((sum, { lines }) => ({ covered: sum.covered + lines.covered, total: sum.total + lines.total }), {
        covered: 0,
        total: 0,
      }),
  );
  const measured = (counts: Count[]): Measure => measureOf(counts.slice(0, a.length), counts.slice(a.length));
  return {
    runs: { a: a.length, b: b.length },
    targets: [...targets].sort(),
    mutants: common.length,
    leftOut,
    killRate: measured(kills),
    coverage: lines.every(({ total }) => total > 0) ? measured(lines) : null,
  };
}
