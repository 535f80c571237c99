import type { FileEvidence } from "../model/file-evidence.ts";
import { unpack } from "../model/int-set.ts";
import { countBelow, countWithin } from "../model/lists.ts";
import type { Count } from "../model/primitives.ts";
import type { FileReport, FunctionReport } from "../model/report.ts";
import type { State } from "../model/words.ts";
import type { Context, KnownFunction, TestFile } from "./context.ts";

export interface Coverage {
  files: FileReport[];
  functions: FunctionReport[];
  /** For each file, the missed lines that nothing was run for. */
  notRun: number[][];
  /** For each file, its share of the two totals. */
  shares: Record<"executed" | "project", Count>[];
  executed: Count;
  project: Count;
}

const hasRun = (state: State): boolean => state === "measured" || state === "zero";

/** The state of what nothing is known to have executed. */
function idleState(context: Context, file: FileEvidence, ownerPaths: readonly string[]): State {
  const owners = ownerPaths.map((path) => context.testFiles.get(path) as TestFile);
  if (context.unmeasured.has(file.path) || owners.some(({ missing }) => missing)) return "collection-failed";
  // It may have run in the other process. A file-level owner stands for many functions, so it is doubted only when
  // nothing of its file was seen.
  if (owners.some(({ outOfSight, owner }) => outOfSight && (owner || file.covered === ""))) return "not-run";
  // What ran after the place at which measuring broke a test was not seen.
  if (owners.some(({ tests }) => tests.some(({ evidence }) => evidence.disturbed))) return "not-run";
  return owners.some(({ ran, watched, evidence }) => ran && !evidence?.partial && (watched || file.listed))
    ? "zero"
    : "not-run";
}

function functionState(context: Context, { evidence, file, opaque }: KnownFunction, owners: string[]): State {
  if (evidence.executed) return "measured";
  const state = idleState(context, file, owners);
  return state === "zero" && opaque ? "not-run" : state;
}

/** For an input with no ranges: up to the next function, or in one that never ran, up to the next line that did. */
function guessEnds(file: FileEvidence, coverable: number[], covered: number[]): number[] {
  const starts = file.functions.map(({ line }) => line).sort((a, b) => a - b);
  const after = (lines: number[], line: number): number => lines[countBelow(lines, line + 1)] ?? Infinity;
  return file.functions.map(({ line, endLine, executed }) => {
    if (endLine !== null) return endLine;
    const limit = Math.min(after(starts, line), executed ? Infinity : after(covered, line));
    return Math.max(line, coverable[countBelow(coverable, limit) - 1] ?? line);
  });
}

function testCounts({ functions, tests, facts }: Context): (index: number) => number | null {
  const counts = new Uint32Array(functions.length);
  for (const { entered } of tests) for (const index of entered) counts[index] = (counts[index] as number) + 1;
  const perTest = tests.some(({ evidence }) => evidence.touches !== null);
  // One set of coverage files can hold both kinds, so any input may have hits that belong to no test.
  const inBulk = facts.parts.some(
    ({ files, origin, tests: own }) =>
      files.some(({ covered }) => covered) && (origin === "input" || !own.some(({ touches }) => touches)),
  );
  return (index) => {
    const unattributed = inBulk && counts[index] === 0 && functions[index]?.evidence.executed;
    return !perTest || unattributed ? null : (counts[index] as number);
  };
}

interface Lines {
  covered: number[];
  missed: number[];
  /** Both together, ascending. */
  coverable: number[];
}

const ascending = (a: number, b: number): number => a - b;

function linesOf(file: FileEvidence): Lines {
  const covered = unpack(file.covered);
  const listed = unpack(file.lines);
  let at = 0;
  const missed = listed.filter((line) => {
    while ((covered[at] ?? Infinity) < line) at++;
    return covered[at] !== line;
  });
  const whole = covered.length + missed.length === listed.length;
  return { covered, missed, coverable: whole ? listed : covered.concat(missed).sort(ascending) };
}

/** Counts the file's branches from one line to another. Null where it has none at all. */
function branchCounter({ branches }: FileEvidence): (first: number, last: number) => Count | null {
  const all = branches.map(({ line }) => line).sort(ascending);
  const taken = branches
    .filter((branch) => branch.taken)
    .map(({ line }) => line)
    .sort(ascending);
  return (first, last) =>
    all.length === 0 ? null : { covered: countWithin(taken, first, last), total: countWithin(all, first, last) };
}

function fileState(file: FileEvidence, functions: readonly FunctionReport[], idle: State): State {
  if (file.covered !== "" || functions.some(({ state }) => state === "measured")) return "measured";
  const known = file.listed || functions.some(({ state }) => state === "zero");
  return idle === "not-run" && known ? "zero" : idle;
}

/** For each coverable line, whether one of these holds it. One pass, however much they overlap. */
function linesWithin(coverable: number[], functions: readonly FunctionReport[]): boolean[] {
  const inOrder = functions.toSorted((a, b) => a.line - b.line);
  let next = 0;
  let reach = 0;
  return coverable.map((line) => {
    for (let each = inOrder[next]; each && each.line <= line; each = inOrder[++next])
      reach = Math.max(reach, each.endLine);
    return line <= reach;
  });
}

/** The file's share of the executed total, and the missed lines that are left out of it. */
function executedIn(
  { coverable, missed }: Lines,
  state: State,
  functions: readonly FunctionReport[],
): Count & { notRun: number[] } {
  if (!hasRun(state)) return { covered: 0, total: 0, notRun: missed };
  const inRun = linesWithin(
    coverable,
    functions.filter((each) => hasRun(each.state)),
  );
  const inIdle = linesWithin(
    coverable,
    functions.filter((each) => !hasRun(each.state)),
  );
  // A line that two functions share counts if either ran.
  const leftOut = inIdle.map((isIdle, at) => isIdle && !inRun[at]);
  const notRun = missed.filter((line) => leftOut[countBelow(coverable, line)]);
  const total = leftOut.reduce((count, out) => count + Number(!out), 0);
  return { covered: total - (missed.length - notRun.length), total, notRun };
}

/** The four states, and both totals. */
export function coverageOf(context: Context): Coverage {
  const { facts, ownership } = context;
  const testsOf = testCounts(context);
  const ownerFilesOf: string[][] = facts.files.map(() => []);
  for (const [path, { files }] of ownership.ownerFiles) for (const index of files) ownerFilesOf[index]?.push(path);

  const all = facts.files.map((file, fileIndex) => {
    const lines = linesOf(file);
    const { covered, missed, coverable } = lines;
    const branchesIn = branchCounter(file);
    const ends = guessEnds(file, coverable, covered);
    const functions = file.functions.map(({ name, line, hash }, own) => {
      const index = (ownership.firstFunction[fileIndex] as number) + own;
      const owners = ownership.ownersOfFunction[index] as string[];
      const endLine = ends[own] as number;
      const report: FunctionReport = {
        file: file.path,
        name,
        line,
        endLine,
        state: functionState(context, context.functions[index] as KnownFunction, owners),
        lines: { covered: countWithin(covered, line, endLine), total: countWithin(coverable, line, endLine) },
        owners,
        branches: branchesIn(line, endLine),
        tests: testsOf(index),
      };
      if (hash !== undefined) report.hash = hash;
      return report;
    });
    const owners = ownership.ownersOfFile[fileIndex] as string[];
    const state = fileState(file, functions, idleState(context, file, owners.concat(ownerFilesOf[fileIndex] ?? [])));
    const report = { path: file.path, state, lines: { covered, missed }, branches: branchesIn(0, Infinity), owners };
    const project = { covered: covered.length, total: coverable.length };
    return { report, functions, project, executed: executedIn(lines, state, functions) };
  });

  const sum = (total: "project" | "executed"): Count => ({
    covered: all.reduce((count, file) => count + file[total].covered, 0),
    total: all.reduce((count, file) => count + file[total].total, 0),
  });
  return {
    files: all.map(({ report }) => report),
    functions: all.flatMap(({ functions }) => functions),
    notRun: all.map(({ executed }) => executed.notRun),
    shares: all,
    executed: sum("executed"),
    project: sum("project"),
  };
}
