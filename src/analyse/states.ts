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
  return owners.some(({ ran, watched }) => ran && (watched || file.listed)) ? "zero" : "not-run";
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
  const inBulk = facts.parts.some((part) => part.files.some((f) => f.covered) && !part.tests.some((t) => t.touches));
  return (index) => {
    const unattributed = inBulk && counts[index] === 0 && functions[index]?.evidence.executed;
    return !perTest || unattributed ? null : (counts[index] as number);
  };
}

/** The four states, and both totals. */
export function coverageOf(context: Context): Coverage {
  const { facts, ownership } = context;
  const testsOf = testCounts(context);
  const coverage: Coverage = {
    files: [],
    functions: [],
    notRun: [],
    executed: { covered: 0, total: 0 },
    project: { covered: 0, total: 0 },
  };
  const ownerFilesOf: string[][] = facts.files.map(() => []);
  for (const [path, { files }] of ownership.ownerFiles) for (const index of files) ownerFilesOf[index]?.push(path);

  facts.files.forEach((file, fileIndex) => {
    const covered = unpack(file.covered);
    const hit = new Set(covered);
    const missed = unpack(file.lines).filter((line) => !hit.has(line));
    const coverable = [...covered, ...missed].sort((a, b) => a - b);
    const arms = file.branches.map(({ line }) => line).sort((a, b) => a - b);
    const taken = file.branches.flatMap(({ line, taken }) => (taken ? line : [])).sort((a, b) => a - b);
    const ends = guessEnds(file, coverable, covered);

    const functions = file.functions.map(({ name, line, hash }, own): FunctionReport => {
      const index = (ownership.firstFunction[fileIndex] as number) + own;
      const [owners, endLine] = [ownership.ownersOfFunction[index] as string[], ends[own] as number];
      const count = (some: number[], all: number[]): Count => ({
        covered: countWithin(some, line, endLine),
        total: countWithin(all, line, endLine),
      });
      return {
        file: file.path,
        name,
        line,
        endLine,
        state: functionState(context, context.functions[index] as KnownFunction, owners),
        lines: count(covered, coverable),
        owners,
        branches: arms.length > 0 ? count(taken, arms) : null,
        tests: testsOf(index),
        ...(hash !== undefined && { hash }),
      };
    });

    const owners = ownership.ownersOfFile[fileIndex] as string[];
    const idle = idleState(context, file, [...owners, ...(ownerFilesOf[fileIndex] as string[])]);
    const known = file.listed || functions.some(({ state }) => state === "zero");
    const measured = covered.length > 0 || functions.some(({ state }) => state === "measured");
    const state = measured ? "measured" : idle === "not-run" && known ? "zero" : idle;

    // A line that two functions share counts if either ran, so those that ran are marked last.
    const counts = new Uint8Array(coverable.length).fill(Number(hasRun(state)));
    for (const ran of hasRun(state) ? [false, true] : []) {
      for (const { line, endLine } of functions.filter((each) => hasRun(each.state) === ran)) {
        counts.fill(Number(ran), countBelow(coverable, line), countBelow(coverable, endLine + 1));
      }
    }
    const notRun: number[] = [];
    coverable.forEach((line, at) => {
      if (counts[at]) coverage.executed.total++;
      if (!hit.has(line) && !counts[at]) notRun.push(line);
      if (hit.has(line) && counts[at]) coverage.executed.covered++;
    });
    coverage.project.covered += covered.length;
    coverage.project.total += coverable.length;
    coverage.notRun.push(notRun);
    for (const each of functions) coverage.functions.push(each);
    const branches = arms.length > 0 ? { covered: taken.length, total: arms.length } : null;
    coverage.files.push({ path: file.path, state, lines: { covered, missed }, branches, owners });
  });
  return coverage;
}
