// What the plugin says of one trial.
import { groupBy } from "../../../model/lists.ts";
import type { TestResult, TrialResult } from "../../../mutate/execute/worker/protocol.ts";
import type { PluginRecord, WorkRecord } from "../collect/records.ts";

export interface Answer extends Pick<TrialResult, "broken" | "endless" | "invalid" | "lost" | "needsRestart"> {
  records?: PluginRecord[];
  /** By pytest's id. */
  keys?: Record<string, string>;
  served?: string[];
  /** Of the processor, for the tests alone. */
  seconds?: number;
  /** The mutant cannot be put into the loaded function. */
  needsCold?: boolean;
}

/** The budget is 2 million steps and 100 times the dry run's. With these, that is 2 seconds and four times its time. */
const STEPS_FOR_A_SECOND_USED = 40_000;
const STEPS_FOR_A_SECOND_ALLOWED = 1_000_000;
const LONGEST_SECONDS = 86_400;
const NEW_TEST_FAILED = "a test that the baseline does not have failed";

export function testsIn(
  { records = [], keys = {}, endless }: Answer,
  reachOf?: (ids: number[]) => TestResult["reach"],
): TestResult[] {
  const tests = records.flatMap((record): TestResult[] => {
    if (record.type !== "end" || record.outcome === "skipped") return [];
    const { id, outcome, own, shared = [], forAll = [] } = record;
    return [
      {
        key: keys[id] ?? id,
        outcome: outcome ?? "failed",
        reach: reachOf?.([own, ...shared, ...forAll]),
      } as TestResult,
    ];
  });
  const last = records.at(-1);
  return endless && last?.type === "start" ? [...tests, { key: keys[last.id] ?? last.id, outcome: "late" }] : tests;
}

/** `wanted` are the keys that the trial asked for. */
export function resultOf(answer: Answer, wanted?: string[] | null): TrialResult {
  const { records = [], seconds = 0, endless, invalid, lost, needsRestart } = answer;
  if (invalid) return { tests: [], steps: 0, invalid, needsRestart };
  const unloadable = records.find((record) => record.type === "unloadable");
  const tests = testsIn(answer);
  const hasNewFailed = wanted && tests.some(({ key, outcome }) => outcome !== "passed" && !wanted.includes(key));
  const broken = answer.broken ?? unloadable?.error.message ?? (hasNewFailed ? NEW_TEST_FAILED : undefined);
  return {
    tests,
    steps: Math.round(seconds * STEPS_FOR_A_SECOND_USED),
    broken,
    endless,
    lost,
    needsRestart,
  };
}

export function workFinder({ records = [] }: Answer): (ids: number[]) => WorkRecord[] {
  const work = groupBy(
    records.filter((each) => each.type === "work"),
    ({ id }) => id,
  );
  return (ids) => ids.flatMap((id) => work.get(id) ?? []);
}

/** The numbers of the work of loading, and of the test file's top level. */
export function beforeTests({ records = [] }: Answer): number[] {
  return [0, ...records.flatMap((each) => (each.type === "file" ? each.work : []))];
}

export const secondsFor = (budget = 0): number => Math.min(LONGEST_SECONDS, budget / STEPS_FOR_A_SECOND_ALLOWED);
