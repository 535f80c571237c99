// What is known so far of each mutant on each test file that might reach it.
import { hashText } from "../../model/hash.ts";
import { pack, unpack } from "../../model/int-set.ts";
import type { MutantResult } from "../execute/try-mutant.ts";
import type { PlannedMutant } from "../plan/mutant.ts";
import { type BaselineTest, holderKey, mayReach, type TestFile } from "../plan/test-files.ts";
import type { Fingerprints } from "./fingerprints.ts";
import { openResultCache } from "./result-cache.ts";
import type { Suspect } from "./suspects.ts";

export interface Result {
  status: MutantResult["status"];
  reachedBy: BaselineTest[];
  killedBy: BaselineTest[];
  cause?: string;
  isUnloaded?: true;
}

/** One mutant and one test file. */
export interface Pair {
  mutant: PlannedMutant;
  testFile: TestFile;
  owned: boolean;
  /** All the pairs of its mutant. */
  siblings: Pair[];
  result?: Result;
  /** The key of a test of this test file that killed it in an earlier run. */
  pastKiller?: string;
}

export interface KillMatrix {
  pairsOfTestFile: Map<TestFile, Pair[]>;
  pairsOfMutant: Map<PlannedMutant, Pair[]>;
  /** Those that have yet to be run on their mutants. */
  suspects: Map<TestFile, Suspect[]>;
  failedOnNone: BaselineTest[];
  record(testFile: TestFile, results: [pair: Pair, result: MutantResult, reachedBy: string[]][]): void;
  /** For mutants in functions that the test file never calls, but whose text it reads. Its results are not kept then. */
  addPairs(testFile: TestFile, numbers: Set<number>): void;
  recordSuspects(testFile: TestFile, failedOnNone: BaselineTest[]): void;
  recordUnreliable(testFile: TestFile): void;
}

/** A test that later turns out to be flaky takes its kills with it. */
export function isKill({ result }: Pair): boolean {
  return result?.killedBy.some(({ reliable }) => reliable) ?? false;
}

/** Whether the pair can still change what is reported. A stranger's kill does not excuse the owners. */
export function isOpen(pair: Pair): boolean {
  const { result, owned, siblings } = pair;
  if (result && (result.killedBy.length === 0 || isKill(pair))) return false;
  return !siblings.some((other) => isKill(other) && (other.owned || !owned));
}

/** Survives an edit of the function, where the mutant's id does not. */
function likenessOf({ file, holder, operator, original, replacement }: PlannedMutant): string {
  const code = operator === "empty-body" ? [] : [original, replacement];
  return hashText([file, holder?.name, operator, ...code].join("\0")).slice(0, 16);
}

export interface KillMatrixOptions {
  suspectsOf(testFile: TestFile): Suspect[];
  cache?: { path: string; reuse: boolean; fingerprints: Fingerprints };
}

export function openKillMatrix(
  testFiles: TestFile[],
  mutants: PlannedMutant[],
  { suspectsOf, cache }: KillMatrixOptions,
): KillMatrix {
  const pairsOfTestFile = new Map(testFiles.map((testFile): [TestFile, Pair[]] => [testFile, []]));
  const pairsOfMutant = new Map<PlannedMutant, Pair[]>();
  const usable = testFiles.filter(({ tests }) => tests.some(({ reliable }) => reliable));
  const uncached = new Set<TestFile>();
  function addPair(mutant: PlannedMutant, testFile: TestFile): void {
    const siblings = pairsOfMutant.get(mutant) as Pair[];
    const pair = { mutant, testFile, siblings, owned: testFile.owned.has(holderKey(mutant) ?? "") };
    siblings.push(pair);
    pairsOfTestFile.get(testFile)?.push(pair);
  }
  for (const mutant of mutants) {
    pairsOfMutant.set(mutant, []);
    for (const testFile of usable) if (mayReach(testFile, mutant)) addPair(mutant, testFile);
  }

  const printOf = new Map(testFiles.map((testFile) => [testFile, cache?.fingerprints.ofTestFile(testFile) ?? ""]));
  const mutantPrints = new Map<PlannedMutant, string>();
  function printOfMutant(mutant: PlannedMutant): string {
    const print = mutantPrints.get(mutant) ?? cache?.fingerprints.ofMutant(mutant) ?? "";
    mutantPrints.set(mutant, print);
    return print;
  }
  const resultCache = openResultCache(cache?.path, new Set(printOf.values()), cache?.reuse ?? false);
  const suspects = new Map(
    testFiles.map((testFile) => [testFile, suspectsOf(testFile)] as const).filter(([, all]) => all.length > 0),
  );
  const printOfSuspects = (testFile: TestFile): string =>
    hashText((suspects.get(testFile) ?? []).map(({ test, mutants }) => test.key + mutants.map(printOfMutant)).join());
  const failedOnNone: BaselineTest[] = [];
  const packed = ({ tests }: TestFile, some: BaselineTest[]): string => pack(some.map((test) => tests.indexOf(test)));
  const unpacked = ({ tests }: TestFile, set: string): BaselineTest[] => unpack(set).flatMap((at) => tests[at] ?? []);

  const testFileOf = new Map([...printOf].map(([testFile, print]) => [print, testFile]));
  const stored = new Map<string, Result>();
  const killers = new Map<string, { file: string; test: string }>();
  for (const entry of resultCache.past) {
    const testFile = entry.kind === "killer" ? undefined : testFileOf.get(entry.testFile);
    if (entry.kind === "killer") killers.set(entry.mutant, entry);
    if (!testFile) continue;
    if (entry.kind === "unreliable") for (const test of unpacked(testFile, entry.tests)) test.reliable = false;
    if (entry.kind === "suspects" && suspects.has(testFile) && entry.mutants === printOfSuspects(testFile)) {
      failedOnNone.push(...unpacked(testFile, entry.failedOnNone));
      suspects.delete(testFile);
    }
    for (const [mutant, status, reached, killed] of entry.kind === "results" ? entry.results : []) {
      const result = { status, reachedBy: unpacked(testFile, reached), killedBy: unpacked(testFile, killed) };
      stored.set(printOf.get(testFile) + mutant, result);
    }
  }
  for (const [mutant, pairs] of resultCache.past.length > 0 ? pairsOfMutant : []) {
    const killer = killers.get(likenessOf(mutant));
    for (const pair of pairs) {
      pair.result = stored.get(printOf.get(pair.testFile) + printOfMutant(mutant));
      if (killer?.file === pair.testFile.path) pair.pastKiller = killer.test;
    }
  }

  return {
    pairsOfTestFile,
    pairsOfMutant,
    suspects,
    failedOnNone,
    record(testFile, settled) {
      const byKey = new Map(testFile.tests.map((test) => [test.key, test]));
      const named = (keys: string[]): BaselineTest[] => keys.flatMap((key) => byKey.get(key) ?? []);
      const results: [string, "passed" | "killed" | "timeout", string, string][] = [];
      for (const [pair, result, reached] of settled) {
        const reachedBy = named(reached);
        const killedBy = named("by" in result ? result.by : []);
        pair.result = { ...result, reachedBy, killedBy };
        if (result.status === "error" || !cache || uncached.has(testFile)) continue;
        results.push([
          printOfMutant(pair.mutant),
          result.status,
          packed(testFile, reachedBy),
          packed(testFile, killedBy),
        ]);
        const test = killedBy[0]?.key;
        if (test) resultCache.add({ kind: "killer", mutant: likenessOf(pair.mutant), file: testFile.path, test });
      }
      if (results.length > 0) resultCache.add({ kind: "results", testFile: printOf.get(testFile) ?? "", results });
    },
    addPairs(testFile, numbers) {
      for (const [mutant, pairs] of numbers.size > 0 ? pairsOfMutant : []) {
        if (!numbers.has(mutant.number) || pairs.some((pair) => pair.testFile === testFile)) continue;
        addPair(mutant, testFile);
        uncached.add(testFile);
      }
    },
    recordSuspects(testFile, tests) {
      failedOnNone.push(...tests);
      const print = printOf.get(testFile) ?? "";
      resultCache.add({
        kind: "suspects",
        testFile: print,
        mutants: printOfSuspects(testFile),
        failedOnNone: packed(testFile, tests),
      });
      suspects.delete(testFile);
    },
    recordUnreliable(testFile) {
      const tests = testFile.tests.filter(({ reliable, evidence }) => !reliable && evidence.outcome === "passed");
      if (tests.length > 0)
        resultCache.add({ kind: "unreliable", testFile: printOf.get(testFile) ?? "", tests: packed(testFile, tests) });
    },
  };
}
