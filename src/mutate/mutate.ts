// Mutation testing from start to end: plan, reuse, judge, tally.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { EachPlan } from "../collect/each/run-files.ts";
import { testKey } from "../model/combine/attempts.ts";
import { type Combined, combine } from "../model/combine.ts";
import type { Evidence, Fault, Part } from "../model/evidence.ts";
import { pack } from "../model/int-set.ts";
import { evidenceOf, sealPart } from "../model/union.ts";
import type { Stop } from "../model/words.ts";
import type { Limits } from "../system/watchdog.ts";
import { openEngine } from "./execute/open-engine.ts";
import { type Progress, progressMeter } from "./execute/progress.ts";
import type { Launch } from "./execute/sandbox.ts";
import { schedule } from "./execute/schedule.ts";
import { settler } from "./execute/settle.ts";
import { createStopper } from "./execute/stopper.ts";
import { createLane } from "./execute/worker-slot.ts";
import { type Choice, type Plan, planMutants } from "./plan/plan.ts";
import { type Unit, type UnitTest, unitsOf } from "./plan/units.ts";
import { fingerprintsOf } from "./results/fingerprints.ts";
import { isOpen, type Ledger, openLedger } from "./results/kill-matrix.ts";
import { notesOn } from "./results/notes.ts";
import { suspectFinder } from "./results/suspects.ts";
import { tally } from "./results/tally.ts";

export interface MutateOptions extends Choice, Limits {
  root: string;
  /** How the baseline started its runners. */
  launches: Launch[];
  /** Where the baseline came from `--each`. */
  each?: EachPlan;
  workers?: number;
  /** The file that keeps results between runs. Without it, nothing is reused or kept. */
  cache?: string;
  /** False starts the cache anew. */
  reuse?: boolean;
  signal?: AbortSignal;
  /** Called about once a second. */
  onProgress?(progress: Progress): void;
}

export interface Mutated {
  /** The baseline, with the mutants in it. */
  evidence: Evidence;
  stop: Stop | null;
  /** How many mutants were judged from stored results alone. */
  reused: number;
}

const TICK_MILLISECONDS = 1000;

interface Ending {
  stop: Stop | null;
  faults: Fault[];
}

async function judgeAll(
  facts: Combined,
  plan: Plan,
  units: Unit[],
  ledger: Ledger,
  options: MutateOptions,
): Promise<Ending> {
  const { root, launches, cache, each, onProgress } = options;
  const busy = units.filter((unit) => ledger.suspects.has(unit) || ledger.pairsOfUnit.get(unit)?.some(isOpen));
  if (busy.length === 0) return { stop: null, faults: [] };

  const stopper = createStopper(options, options.signal);
  const { signal } = stopper;
  const meter = progressMeter(ledger);
  const ticker = setInterval(() => {
    stopper.checkClocks();
    onProgress?.(meter());
  }, TICK_MILLISECONDS);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "proofline-mutate-")));
  try {
    const engine = await openEngine({ root, folder, signal }, facts, plan, busy, {
      launches,
      each,
      outputs: cache ? [dirname(cache)] : [],
    });
    const length = Math.min(options.workers ?? (engine.serial ? 1 : availableParallelism()), busy.length);
    const lanes = Array.from({ length }, (_, at) => createLane(root, engine, at + 1, signal, stopper.alive));
    try {
      const unusable = await schedule(lanes, ledger, settler(facts, plan.candidates));
      return { stop: null, faults: [...unusable].map(([{ path }, message]) => ({ kind: "run", file: path, message })) };
    } finally {
      await Promise.all(lanes.map((lane) => lane.retire()));
      await engine.close();
    }
  } catch (error) {
    if (signal.aborted) return { stop: signal.reason as Stop, faults: [] };
    throw error;
  } finally {
    clearInterval(ticker);
    stopper.release();
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** `baseline` is one run of the tests in `root`, as `collect` gives it. The project's files are only read. */
export async function mutate(baseline: Evidence, options: MutateOptions): Promise<Mutated> {
  const { root, launches, cache, each, shard, reuse = true } = options;
  const facts = combine(baseline);
  const plan = await planMutants(root, facts, options);
  const units = unitsOf(facts);

  const findSuspects = suspectFinder(facts, plan.candidates);
  const isOurs = (unit: Unit): boolean => !shard || units.indexOf(unit) % shard.count === shard.index - 1;
  const settings = [launches.map(({ runner, args, env }) => [runner, args, env]), each?.each];
  const ledger = openLedger(units, plan.chosen, {
    suspectsOf: (unit) => (isOurs(unit) ? findSuspects(unit) : []),
    cache: cache
      ? { path: cache, reuse, fingerprints: fingerprintsOf(root, facts, plan, settings, [dirname(cache)]) }
      : undefined,
  });
  const reused = [...ledger.pairsOfMutant.values()].filter((pairs) => pairs.length > 0 && !pairs.some(isOpen)).length;

  const { stop, faults } = await judgeAll(facts, plan, units, ledger, options);

  const part = (baseline.parts.find(({ tests }) => tests.length > 0) ?? baseline.parts[0]) as Part;
  const places = new Map(part.tests.map((test, index) => [testKey(test), index]));
  const indexOf = ({ evidence }: UnitTest): number => places.get(testKey(evidence)) as number;
  const unreliable = units.flatMap(({ tests }) => tests).filter(({ reliable }) => !reliable);
  const unfinished = "The run ended before it was judged.";
  const mutation = {
    mutants: tally(ledger, indexOf, unfinished),
    unreliable: pack(unreliable.map(indexOf)),
    failedOnNone: pack(ledger.failedOnNone.filter(({ reliable }) => reliable).map(indexOf)),
  };
  // Whoever merges this evidence later has no exit code to go by.
  if (stop) faults.push({ kind: "run", file: ".", message: "Mutation testing was stopped. Run it again to resume." });
  const mutated = sealPart({
    ...part,
    mutation,
    faults: [...part.faults, ...plan.faults, ...faults],
    notes: [...part.notes, ...notesOn(plan, ledger, unreliable, options)],
  });
  const parts = baseline.parts.map((other) => (other === part ? mutated : other));
  const dealt = shard ? parts.map((other) => sealPart({ ...other, shard })) : parts;
  return { evidence: evidenceOf(dealt, baseline.sources), stop, reused };
}
