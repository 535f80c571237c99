// The functions of which less runs than in the baseline.
import type { Count } from "../../../model/primitives.ts";
import type { Analysis, FallenFunction, FunctionReport, Report } from "../../../model/report.ts";
import { ranAllOf } from "../../complete.ts";
import { numbered, testName } from "../../numbered.ts";
import type { Selves } from "./earlier-selves.ts";

/** Where there was nothing to cover, nothing was missed. */
const share = ({ covered, total }: Count): number => (total === 0 ? 1 : covered / total);

function fell(before: FunctionReport, after: FunctionReport): boolean {
  if (before.state !== "measured" || after.state === "collection-failed") return false;
  if (after.state !== "measured" || share(after.lines) < share(before.lines)) return true;
  return before.branches !== null && after.branches !== null && share(after.branches) < share(before.branches);
}

/** In an incomplete run, only a function whose every test ran again can be said to have fallen. */
function rerunFunctions({ functions, tests }: Report, { facts }: Pick<Analysis, "facts">): Set<FunctionReport> {
  const now = numbered(facts.tests, testName);
  const rerun = new Set<number>();
  const doubted = new Set<number>();
  for (const [key, { entered }] of numbered(tests, testName)) {
    const test = now.get(key);
    const ran = test?.touches && (test.outcome === "passed" || test.outcome === "failed");
    for (const index of entered) (ran ? rerun : doubted).add(index);
  }
  return new Set(functions.filter((_, index) => rerun.has(index) && !doubted.has(index)));
}

const measures = ({ state, lines, branches }: FunctionReport): FallenFunction["before"] => ({ state, lines, branches });
const linesLost = ({ before, after }: FallenFunction): number =>
  (share(before.lines) - share(after.lines)) * after.lines.total;

/** The largest fall first. */
export function fallenFunctions(
  baseline: Report,
  analysis: Pick<Analysis, "report" | "facts">,
  selves: Selves,
): FallenFunction[] {
  const { functions } = analysis.report;
  const rerun = ranAllOf(baseline, analysis.report) ? undefined : rerunFunctions(baseline, analysis);
  return functions
    .flatMap((now): FallenFunction[] => {
      const old = selves.get(now);
      if (!old || !fell(old, now) || rerun?.has(old) === false) return [];
      return [{ file: now.file, name: now.name, line: now.line, before: measures(old), after: measures(now) }];
    })
    .sort((a, b) => linesLost(b) - linesLost(a));
}
