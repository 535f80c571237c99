// What is known so far of each mutant on each test file that might reach it.
import { hashText } from "../../model/hash.ts";
import { pack, unpack } from "../../model/int-set.ts";
import type { Verdict } from "../execute/try-mutant.ts";
import type { Candidate } from "../plan/candidate.ts";
import { holderKey, mayReach, type Unit, type UnitTest } from "../plan/units.ts";
import type { Fingerprints } from "./fingerprints.ts";
import { openJournal } from "./result-cache.ts";
import type { Suspect } from "./suspects.ts";

export interface Result {
  status: Verdict["status"];
  reachedBy: UnitTest[];
  killedBy: UnitTest[];
  cause?: string;
}

/** One mutant and one unit. */
export interface Pair {
  mutant: Candidate;
  unit: Unit;
  owned: boolean;
  /** All the pairs of its mutant. */
  siblings: Pair[];
  result?: Result;
  /** The key of a test of this unit that killed it in an earlier run. */
  pastKiller?: string;
}

export interface Ledger {
  pairsOfUnit: Map<Unit, Pair[]>;
  pairsOfMutant: Map<Candidate, Pair[]>;
  /** Those that have yet to be run on their mutants. */
  suspects: Map<Unit, Suspect[]>;
  failedOnNone: UnitTest[];
  record(unit: Unit, results: [pair: Pair, verdict: Verdict, reachedBy: string[]][]): void;
  recordSuspects(unit: Unit, failedOnNone: UnitTest[]): void;
  recordUnreliable(unit: Unit): void;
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
function likenessOf({ file, holder, operator, original, replacement }: Candidate): string {
  const code = operator === "empty-body" ? [] : [original, replacement];
  return hashText([file, holder?.name, operator, ...code].join("\0")).slice(0, 16);
}

export interface LedgerOptions {
  suspectsOf(unit: Unit): Suspect[];
  cache?: { path: string; reuse: boolean; fingerprints: Fingerprints };
}

export function openLedger(units: Unit[], mutants: Candidate[], { suspectsOf, cache }: LedgerOptions): Ledger {
  const pairsOfUnit = new Map(units.map((unit): [Unit, Pair[]] => [unit, []]));
  const pairsOfMutant = new Map<Candidate, Pair[]>();
  const usable = units.filter(({ tests }) => tests.some(({ reliable }) => reliable));
  for (const mutant of mutants) {
    const siblings: Pair[] = [];
    for (const unit of usable.filter((each) => mayReach(each, mutant))) {
      const pair = { mutant, unit, siblings, owned: unit.owned.has(holderKey(mutant) ?? "") };
      siblings.push(pair);
      pairsOfUnit.get(unit)?.push(pair);
    }
    pairsOfMutant.set(mutant, siblings);
  }

  const printOf = new Map(units.map((unit) => [unit, cache?.fingerprints.ofUnit(unit) ?? ""]));
  const mutantPrints = new Map<Candidate, string>();
  function printOfMutant(mutant: Candidate): string {
    const print = mutantPrints.get(mutant) ?? cache?.fingerprints.ofMutant(mutant) ?? "";
    mutantPrints.set(mutant, print);
    return print;
  }
  const journal = openJournal(cache?.path, new Set(printOf.values()), cache?.reuse ?? false);
  const suspects = new Map(units.map((unit) => [unit, suspectsOf(unit)] as const).filter(([, all]) => all.length > 0));
  const printOfSuspects = (unit: Unit): string =>
    hashText((suspects.get(unit) ?? []).map(({ test, mutants }) => test.key + mutants.map(printOfMutant)).join());
  const failedOnNone: UnitTest[] = [];
  const packed = ({ tests }: Unit, some: UnitTest[]): string => pack(some.map((test) => tests.indexOf(test)));
  const unpacked = ({ tests }: Unit, set: string): UnitTest[] => unpack(set).flatMap((at) => tests[at] ?? []);

  const unitOf = new Map([...printOf].map(([unit, print]) => [print, unit]));
  const stored = new Map<string, Result>();
  const killers = new Map<string, { file: string; test: string }>();
  for (const entry of journal.past) {
    const unit = entry.kind === "killer" ? undefined : unitOf.get(entry.unit);
    if (entry.kind === "killer") killers.set(entry.mutant, entry);
    if (!unit) continue;
    if (entry.kind === "unreliable") for (const test of unpacked(unit, entry.tests)) test.reliable = false;
    if (entry.kind === "suspects" && suspects.has(unit) && entry.mutants === printOfSuspects(unit)) {
      failedOnNone.push(...unpacked(unit, entry.failedOnNone));
      suspects.delete(unit);
    }
    for (const [mutant, status, reached, killed] of entry.kind === "results" ? entry.results : []) {
      const result = { status, reachedBy: unpacked(unit, reached), killedBy: unpacked(unit, killed) };
      stored.set(printOf.get(unit) + mutant, result);
    }
  }
  for (const [mutant, pairs] of journal.past.length > 0 ? pairsOfMutant : []) {
    const killer = killers.get(likenessOf(mutant));
    for (const pair of pairs) {
      pair.result = stored.get(printOf.get(pair.unit) + printOfMutant(mutant));
      if (killer?.file === pair.unit.path) pair.pastKiller = killer.test;
    }
  }

  return {
    pairsOfUnit,
    pairsOfMutant,
    suspects,
    failedOnNone,
    record(unit, verdicts) {
      const byKey = new Map(unit.tests.map((test) => [test.key, test]));
      const named = (keys: string[]): UnitTest[] => keys.flatMap((key) => byKey.get(key) ?? []);
      const results: [string, "passed" | "killed" | "timeout", string, string][] = [];
      for (const [pair, verdict, reached] of verdicts) {
        const [reachedBy, killedBy] = [named(reached), named("by" in verdict ? verdict.by : [])];
        pair.result = { ...verdict, reachedBy, killedBy };
        if (verdict.status === "error" || !cache) continue;
        results.push([printOfMutant(pair.mutant), verdict.status, packed(unit, reachedBy), packed(unit, killedBy)]);
        const test = killedBy[0]?.key;
        if (test) journal.add({ kind: "killer", mutant: likenessOf(pair.mutant), file: unit.path, test });
      }
      if (results.length > 0) journal.add({ kind: "results", unit: printOf.get(unit) ?? "", results });
    },
    recordSuspects(unit, tests) {
      failedOnNone.push(...tests);
      const print = printOf.get(unit) ?? "";
      journal.add({ kind: "suspects", unit: print, mutants: printOfSuspects(unit), failedOnNone: packed(unit, tests) });
      suspects.delete(unit);
    },
    recordUnreliable(unit) {
      const tests = unit.tests.filter(({ reliable, evidence }) => !reliable && evidence.outcome === "passed");
      if (tests.length > 0)
        journal.add({ kind: "unreliable", unit: printOf.get(unit) ?? "", tests: packed(unit, tests) });
    },
  };
}
