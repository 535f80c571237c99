// The functions of which less runs than in the baseline.
import { groupBy } from "../../../model/lists.ts";
import type { Count } from "../../../model/primitives.ts";
import type { Analysis, FallenFunction, FunctionReport, Report } from "../../../model/report.ts";
import { ranAllOf } from "../../complete.ts";
import { numbered, testName } from "../../numbered.ts";

/** The surest first. The text tells namesakes apart, and finds a function that was renamed or moved. */
const LIKENESSES: { keyOf(each: FunctionReport): string | undefined; allowsNamesakes?: true }[] = [
  { keyOf: ({ file, name, hash }) => hash && `${file}\0${name}\0${hash}`, allowsNamesakes: true },
  { keyOf: ({ file, hash }) => hash && `${file}\0${hash}` },
  { keyOf: ({ file, name }) => `${file}\0${name}`, allowsNamesakes: true },
  { keyOf: ({ name, hash }) => hash && `${name}\0${hash}` },
];

/** Each function of today that the baseline had, with what it was there. */
function earlierSelves(before: FunctionReport[], after: FunctionReport[]): Map<FunctionReport, FunctionReport> {
  const pairs = new Map<FunctionReport, FunctionReport>();
  const unpaired = new Set(before);
  for (const { keyOf, allowsNamesakes } of LIKENESSES) {
    const earlier = groupBy(unpaired, keyOf);
    const left = after.filter((each) => !pairs.has(each));
    for (const [key, later] of groupBy(left, keyOf)) {
      const candidates = earlier.get(key) ?? [];
      // Where namesakes came or went, their order no longer says which is which.
      if (key === undefined || candidates.length !== later.length || (later.length > 1 && !allowsNamesakes)) continue;
      for (const [at, old] of candidates.entries()) {
        pairs.set(later[at] as FunctionReport, old);
        unpaired.delete(old);
      }
    }
  }
  return pairs;
}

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
export function fallenFunctions(baseline: Report, analysis: Pick<Analysis, "report" | "facts">): FallenFunction[] {
  const { functions } = analysis.report;
  const selves = earlierSelves(baseline.functions, functions);
  const rerun = ranAllOf(baseline, analysis.report) ? undefined : rerunFunctions(baseline, analysis);
  return functions
    .flatMap((now): FallenFunction[] => {
      const old = selves.get(now);
      if (!old || !fell(old, now) || rerun?.has(old) === false) return [];
      return [{ file: now.file, name: now.name, line: now.line, before: measures(old), after: measures(now) }];
    })
    .sort((a, b) => linesLost(b) - linesLost(a));
}
