import { attemptsOf, type MissingShards, missingShardsOf, missingSuitesOf, testKey } from "./combine/attempts.ts";
import { type Entry, type Restate, uniteFile } from "./combine/files.ts";
import { moveMutation, uniteMutations } from "./combine/mutants.ts";
import { rulesOfParts } from "./combine/rules.ts";
import { uniteTest, uniteTestFile, uniteTouches } from "./combine/tests.ts";
import { uniteVerifications } from "./combine/verifications.ts";
import type { Rules } from "./config.ts";
import type { Evidence, Facts, Fault, Part } from "./evidence.ts";
import type { FileEvidence } from "./file-evidence.ts";
import { type IntSet, pack, unpack } from "./int-set.ts";
import { JUDGMENTS_FILE } from "./judgments.ts";
import { compareText, distinct, groupBy } from "./lists.ts";
import type { Scope, TestEvidence, TestFileEvidence, Touch } from "./test-evidence.ts";

/** The live parts of some evidence as one Facts. Files are sorted by path; tests by file, those with no outcome last. */
export interface Combined extends Facts {
  /** The parts that count: for each suite and shard, those of the latest attempt. */
  parts: Part[];
  rules: Rules;
  missingShards: MissingShards[];
  /** Those that a part expects, and that no part is of. */
  missingSuites: string[];
  /** By path, the functions of which the data cannot tell whether they ran. */
  opaque: Map<string, number[]>;
  /** The test files whose lines another tool measured, with loading among them. */
  foreignTests: Set<string>;
  /** Some part ran on a tree that differed from its commit. */
  uncommitted?: true;
}

interface Destination {
  index: number;
  restate: Restate;
}

function isForeign({ origin, tests }: Part): boolean {
  return origin === "input" || (tests.length > 0 && tests.every(({ grain }) => grain === "file"));
}

function foreignTestsIn({ origin, tests }: Part): string[] {
  return tests
    .filter(({ touches, grain }) => touches && (origin === "input" || grain === "file"))
    .map(({ file }) => file);
}

function unparsed(path: string): FileEvidence {
  const empty = { lines: "", covered: "", loaded: "", functions: [], branches: [] };
  return { path, hash: null, listed: false, functionsFrom: "input", ...empty };
}

function combineFiles(parts: readonly Part[]) {
  const entriesOf = parts.map((part) => {
    const origin = part.origin;
    const foreign = isForeign(part);
    return part.files.map((file): Entry => ({ file, origin, foreign: foreign || file.functionsFrom === "input" }));
  });
  const byPath = groupBy(entriesOf.flat(), ({ file }) => file.path);
  for (const { kind, file } of parts.flatMap((part) => part.faults)) {
    if (kind === "source" && !byPath.has(file))
      byPath.set(file, [{ file: unparsed(file), origin: "run", foreign: false }]);
  }

  const destinations = new Map<Entry, Destination>();
  const refused = new Set<string>();
  const opaque = new Map<string, number[]>();
  const files = [...byPath]
    .sort(([a], [b]) => compareText(a, b))
    .map(([path, entries], index) => {
      const united = uniteFile(entries);
      for (const [at, entry] of entries.entries()) {
        destinations.set(entry, { index, restate: united.restates[at] as Restate });
      }
      if (united.clash) refused.add(path);
      if (united.opaque.length > 0) opaque.set(path, united.opaque);
      return united.file;
    });
  const destinationsOf = entriesOf.map((entries) => entries.map((entry) => destinations.get(entry) as Destination));
  return { files, destinationsOf, refused, opaque };
}

function moveTouches(touches: Touch[], destinations: readonly Destination[]): Touch[] {
  let ascending = true;
  let previous = -1;
  const moved = touches.map((touch) => {
    const { index, restate } = destinations[touch.file] as Destination;
    ascending &&= index > previous;
    previous = index;
    return restate(touch, index);
  });
  return ascending || new Set(moved.map(({ file }) => file)).size === moved.length ? moved : uniteTouches(moved);
}

/** Silence is missing data: a file that was to run, and left neither a test nor a cause. */
function silences(part: Part): Fault[] {
  const heard = new Set(part.tests.map(({ file }) => file));
  for (const { kind, file } of part.faults) if (kind === "test-file") heard.add(file);
  const message = "It was to run, but no result came from it. Check that it holds a test, and run it alone to see why.";
  return part.testFiles
    .filter(({ path, selected, nothingToRun }) => selected && !nothingToRun && !heard.has(path))
    .map(({ path }) => ({ kind: "test-file", file: path, message }));
}

function versionClash(file: string): Fault {
  const message = `The inputs measured different versions of ${file}, so none of them is counted. Collect them all from one commit.`;
  return { kind: "source", file, message };
}

function inReportOrder(a: TestEvidence, b: TestEvidence): number {
  return (
    Number(a.outcome === null) - Number(b.outcome === null) ||
    compareText(a.file, b.file) ||
    compareText(a.project ?? "", b.project ?? "") ||
    (a.line ?? 0) - (b.line ?? 0)
  );
}

/** The union. It depends on the set of parts alone, so their order and repeats change nothing. */
export function combine(evidence: Evidence): Combined {
  const { live: parts, failedBefore } = attemptsOf(evidence.parts);
  const { files, destinationsOf, refused, opaque } = combineFiles(parts);

  const scopes: Scope[] = [];
  const testCopies: TestEvidence[] = [];
  const fileCopies: TestFileEvidence[] = [];
  parts.forEach((part, at) => {
    const destinations = destinationsOf[at] as Destination[];
    const firstScope = scopes.length;
    for (const { kind, touches } of part.scopes) scopes.push({ kind, touches: moveTouches(touches, destinations) });
    for (const test of part.tests) {
      const touches = test.touches && moveTouches(test.touches, destinations);
      testCopies.push({ ...test, touches, scopes: test.scopes.map((scope) => firstScope + scope) });
    }
    const inPlace = destinations.every(({ index }, own) => index === own);
    const moveFiles = (set: IntSet): IntSet => pack(unpack(set).flatMap((own) => destinations[own]?.index ?? []));
    for (const file of part.testFiles) {
      fileCopies.push(inPlace || file.loaded === null ? file : { ...file, loaded: moveFiles(file.loaded) });
    }
  });

  const tests = [...groupBy(testCopies, testKey)].map(([key, copies]) => {
    const test = uniteTest(copies);
    return test.outcome === "passed" && failedBefore.has(key) ? { ...test, flaky: true } : test;
  });
  tests.sort(inReportOrder);
  const testFiles = [...groupBy(fileCopies, ({ path }) => path).values()].map(uniteTestFile);
  testFiles.sort((a, b) => compareText(a.path, b.path));

  const faults = [...parts.flatMap((part) => [...part.faults, ...silences(part)]), ...[...refused].map(versionClash)];
  const { rules, differ } = rulesOfParts(parts);
  const notes = new Set(parts.flatMap((part) => part.notes));
  if (differ) notes.add("The inputs were collected under different configs. The strictest of each setting holds.");
  if (new Set(parts.flatMap((part) => part.commit ?? [])).size > 1)
    notes.add("The inputs come from different commits.");

  const combined: Combined = {
    files,
    testFiles,
    tests,
    scopes,
    faults: distinct(faults).sort((a, b) => compareText(a.file, b.file) || compareText(a.message, b.message)),
    notes: [...notes].sort(),
    parts,
    rules,
    missingShards: missingShardsOf(parts),
    missingSuites: missingSuitesOf(parts),
    opaque,
    foreignTests: new Set(parts.flatMap(foreignTestsIn)),
  };
  // Marks change no result.
  if (parts.some(({ uncommitted = {} }) => Object.keys(uncommitted).some((path) => path !== JUDGMENTS_FILE)))
    combined.uncommitted = true;
  const verifications = parts.flatMap((part) => part.verification ?? []);
  if (verifications.length > 0) combined.verification = verifications.reduce(uniteVerifications);
  if (parts.some((part) => part.mutation)) {
    const indexOf = new Map(tests.map((test, index) => [testKey(test), index]));
    const mutations = parts.flatMap(({ mutation, tests: own }) => {
      const places = mutation ? own.map((test) => indexOf.get(testKey(test)) as number) : [];
      const inPlace = places.every((place, at) => place === at);
      const moveTests = (set: IntSet): IntSet => (inPlace ? set : pack(unpack(set).flatMap((at) => places[at] ?? [])));
      return mutation ? [moveMutation(mutation, moveTests)] : [];
    });
    combined.mutation = uniteMutations(mutations, refused);
  }
  return combined;
}
