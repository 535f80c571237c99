// The order of the work. A test file is only ever in one worker at a time, as under its own runner, so that its
// ports and temporary files stay its own.

import { reliableKeys, type Unit } from "../plan/units.ts";
import { isOpen, type Ledger, type Pair } from "../results/kill-matrix.ts";
import { failedOnNone } from "../results/suspects.ts";
import { type Reached, type Survey, surveyOf } from "./dry-run.ts";
import { EngineError } from "./engine.ts";
import type { Settle } from "./settle.ts";
import { askAgain, judge, searcher, type Verdict } from "./try-mutant.ts";
import type { Lane } from "./worker-slot.ts";

type Method = (lane: Lane, survey: Survey) => (pair: Pair, reached: Reached) => Promise<Verdict | undefined>;

const pastKillers: Method = (lane, survey) => async (pair, reached) =>
  pair.pastKiller === undefined ? undefined : askAgain(lane, survey, pair.mutant.number, reached, pair.pastKiller);
const reruns: Method = (lane, survey) => {
  const search = searcher(lane, survey);
  return (pair, reached) => search(pair.mutant.number, reached);
};
const freshLoads: Method = (lane, survey) => (pair, reached) => judge(lane, survey, pair.mutant.number, reached);

interface Stage {
  takes(pair: Pair): boolean;
  methods: Method[];
  /** It goes to each unit that still has suspects, too. */
  withSuspects?: boolean;
}

const STAGES: Stage[] = [
  { takes: (pair) => pair.owned, methods: [pastKillers, reruns, freshLoads], withSuspects: true },
  { takes: (pair) => pair.pastKiller !== undefined, methods: [pastKillers] },
  { takes: () => true, methods: [reruns] },
  { takes: () => true, methods: [freshLoads] },
];

/** About what loading a file costs, so that a file of instant tests does not count as free. */
const LOAD_MILLISECONDS = 50;

/** Settles every open pair, and gives the causes for which whole test files could not be used. */
export async function schedule(lanes: Lane[], ledger: Ledger, settle: Settle): Promise<Map<Unit, string>> {
  const surveys = new Map<Unit, Survey>();
  const unusable = new Map<Unit, string>();
  const openIn = (unit: Unit): Pair[] => (ledger.pairsOfUnit.get(unit) ?? []).filter(isOpen);

  async function visit(lane: Lane, unit: Unit, stage: Stage): Promise<void> {
    const survey = surveys.get(unit) ?? (await surveyOf(lane, unit));
    surveys.set(unit, survey);
    ledger.record(unit, settle(survey, openIn(unit)));
    const suspects = ledger.suspects.get(unit);
    if (suspects) ledger.recordSuspects(unit, await failedOnNone(lane, survey, suspects));
    for (const method of stage.methods) {
      const attempt = method(lane, survey);
      for (const pair of openIn(unit).filter(stage.takes)) {
        // Another lane may have killed it meanwhile.
        const reached = isOpen(pair) ? survey.reached.get(pair.mutant.number) : undefined;
        const verdict = reached && (await attempt(pair, reached));
        if (verdict) ledger.record(unit, [[pair, verdict, reached.tests]]);
      }
    }
  }

  async function visitOrGiveUp(lane: Lane, unit: Unit, stage: Stage): Promise<void> {
    const reliable = reliableKeys(unit).length;
    try {
      await visit(lane, unit, stage);
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      unusable.set(unit, error.message);
      ledger.suspects.delete(unit);
      const verdict: Verdict = { status: "error", cause: error.message };
      const unsettled = (ledger.pairsOfUnit.get(unit) ?? []).filter((pair) => !pair.result || isOpen(pair));
      ledger.record(
        unit,
        unsettled.map((pair) => [pair, verdict, []]),
      );
    } finally {
      if (reliableKeys(unit).length < reliable) ledger.recordUnreliable(unit);
    }
  }

  async function run(stage: Stage): Promise<void> {
    const hasSuspects = (unit: Unit): boolean => stage.withSuspects === true && ledger.suspects.has(unit);
    const work = (unit: Unit): number => openIn(unit).filter(stage.takes).length;
    // The files that reach the most mutants for their time go first, as each kill spares all the others.
    const queue = [...ledger.pairsOfUnit.keys()]
      .map((unit) => ({ unit, worth: work(unit) / (unit.milliseconds + LOAD_MILLISECONDS) }))
      .sort((a, b) => b.worth - a.worth);
    const ended = await Promise.allSettled(
      lanes.map(async (lane) => {
        for (let next = queue.shift(); next; next = queue.shift()) {
          if (hasSuspects(next.unit) || work(next.unit) > 0) await visitOrGiveUp(lane, next.unit, stage);
        }
      }),
    );
    for (const each of ended) if (each.status === "rejected") throw each.reason;
  }

  // More than once only where a killer turned out to be flaky.
  do {
    for (const stage of STAGES) await run(stage);
  } while ([...ledger.pairsOfUnit.keys()].some((unit) => openIn(unit).length > 0));
  return unusable;
}
