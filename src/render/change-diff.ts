// The diff with what follows for each file: its changed functions, and the new or edited tests that entered them.
import { idleOneLiners } from "../analyse/queries/idle-functions.ts";
import type { ChangedFile } from "../model/diff.ts";
import { withSignsOnly } from "../model/diff.ts";
import { groupBy } from "../model/lists.ts";
import type { Analysis, FunctionReport } from "../model/report.ts";
import { byProof } from "./change-words.ts";
import { type DiffRow, editKey, removedRuns, rowsOf } from "./diff-rows.ts";
import type { ShownDiff, ShownFile, TriedTest } from "./shown-diff.ts";

/** A removed line changed a function if the function goes on below it. */
function isChangedBy(rows: DiffRow[], { line, endLine }: FunctionReport): boolean {
  return rows.some(({ sign, at }) => at <= endLine && (sign === "+" ? at >= line : at > line));
}

function triedTests({ report }: Analysis, source: boolean): { tests: TriedTest[]; entering: Map<number, number[]> } {
  const placeOf = ({ file, name }: { file: string; name: string }): string => `${file}\0${name}`;
  const namesakes = groupBy(report.tests.entries(), ([, test]) => placeOf(test));
  const failing = [...report.tests.entries()].flatMap(([index, { file, name, line, outcome }]): TriedTest[] =>
    outcome === "failed" ? [{ file, name, line, index, atBase: "not-checked", fails: true }] : [],
  );
  const written = byProof(report.change?.written ?? []).map((test): TriedTest => {
    const all = namesakes.get(placeOf(test)) ?? [];
    const [index] = all.find(([, { line }]) => line === test.line) ?? all[0] ?? [];
    return { ...test, index, failure: source ? test.failure : undefined };
  });
  const tests = [...failing, ...written];
  const entries = tests.flatMap(({ index = -1 }, test) =>
    (report.tests[index]?.entered ?? []).map((entered) => ({ entered, test })),
  );
  const groups = [...groupBy(entries, ({ entered }) => entered)];
  return { tests, entering: new Map(groups.map(([entered, all]) => [entered, all.map(({ test }) => test)])) };
}

/** The changed lines that ran, or lie in code that did, and have a branch that nothing took. */
export function untakenIn(
  { report, facts }: Analysis,
  index: number,
  changed: ReadonlySet<number>,
): Map<number, string[]> {
  const { path, lines, state } = report.files[index] ?? {};
  const untaken = (facts.files[index]?.branches ?? []).filter(({ line, taken }) => !taken && changed.has(line));
  const functions = untaken.length > 0 ? report.functions.filter(({ file }) => file === path) : [];
  const ran = (line: number): boolean =>
    lines?.covered.includes(line) ||
    (!lines?.missed.includes(line) &&
      (functions.findLast((each) => each.line <= line && line <= each.endLine)?.state ?? state) === "measured");
  const byLine = [...groupBy(untaken, ({ line }) => line)].filter(([line]) => ran(line));
  return new Map(byLine.map(([line, all]) => [line, all.map(({ key }) => key)]));
}

export function shownDiffOf(analysis: Analysis, source: boolean): ShownDiff | undefined {
  const { report, facts } = analysis;
  const stored = facts.verification?.diff;
  if (!stored) return undefined;
  const diff = source ? stored : withSignsOnly(stored);
  const { tests, entering } = triedTests(analysis, source);
  const indexOf = new Map(facts.files.map(({ path }, index) => [path, index]));
  const functionsIn = groupBy(report.functions.entries(), ([, { file }]) => file);
  const survivors = groupBy(report.mutants?.filter(({ status }) => status === "survived") ?? [], ({ file }) => file);
  const idle = new Set(idleOneLiners(report.functions));
  const patched = new Map(report.patch?.files.map((file) => [file.path, file]));

  const files = diff.files.map((file): ShownFile => {
    const index = indexOf.get(file.path) ?? -1;
    const ranHash = facts.files[index]?.hash;
    if (ranHash && file.hash && ranHash !== file.hash)
      return { ...file, functions: [], outdated: true, gaps: { unrun: 0, untaken: 0, survived: 0 } };
    const rows = file.hunks.flatMap(rowsOf).filter(({ sign }) => sign !== " ");
    const functions = (functionsIn.get(file.path) ?? [])
      .filter(([, each]) => isChangedBy(rows, each))
      .map(([at, { name, line, endLine, tests: count }]) => ({
        name,
        line,
        endLine,
        tests: count === null ? null : (entering.get(at) ?? []),
        ...(idle.has(report.functions[at] as FunctionReport) &&
          report.files[index]?.lines.covered.includes(line) && { isIdleOneLiner: true as const }),
      }));
    const { missed = [], notRun = [] } = patched.get(file.path) ?? {};
    const gaps = {
      unrun:
        report.files[index]?.state === "collection-failed"
          ? 0
          : missed.length + notRun.length + functions.filter(({ isIdleOneLiner }) => isIdleOneLiner).length,
      untaken: untakenIn(analysis, index, addedLines(file)).size,
      survived: new Set(survivors.get(file.path)?.map(({ line }) => line)).size,
    };
    return { ...file, functions, gaps };
  });
  return { ...diff, files, tests, crossed: report.change !== undefined };
}

export function addedLines({ hunks }: ChangedFile): Set<number> {
  return new Set(hunks.flatMap(rowsOf).flatMap(({ sign, at }) => (sign === "+" ? at : [])));
}

/** The keys of all that a mark can be on, and that the new code has no line for. */
export function editsOf({ files }: ShownDiff): string[] {
  return files.flatMap((file) => [editKey(file), ...removedRuns(file).values()]);
}
