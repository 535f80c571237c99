// A suite that passes without us passes with us. So a file with a failure is run again, whole, with nothing of ours in
// it. The fault is ours only if the failure goes and comes with us every time; a flaky or order-dependent one stands.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { listSome, plural } from "../model/phrases.ts";
import type { Outcome, Stop } from "../model/words.ts";
import type { Coverage } from "./assemble/coverage.ts";
import { Journal, type SpecEntry, type TestEntry } from "./assemble/journal.ts";
import { capLeft } from "./ending.ts";
import type { Inventory } from "./inventory.ts";
import { type Job, runJob } from "./launch.ts";
import { evidenceOfCounted, readV8Counters } from "./v8-counters.ts";

export interface Rerun extends Job {
  inventory: Inventory;
  coverage: Coverage;
  /** When the first run began, by `performance.now()`. */
  launched: number;
  announce?(line: string): void;
}

/** A file's failures that may still be ours. */
interface Suspect {
  entry: SpecEntry;
  tests: TestEntry[];
  /** It failed outside its tests: while loading, in a hook, or by its process's death. */
  isBroken: boolean;
  /** The last plain run's account of the file. */
  plain?: SpecEntry;
}

/** The last two in a row, so that a test which fails every other time is not taken for our fault. */
const TRIES = ["plain", "probed", "plain", "plain"] as const;
/** Where none of these few is our fault, the rest are not tried: many failures must not double the time. */
const FILES_TRIED_FIRST = 3;
/** Nothing of ours ends an endless loop in a plain run, so it gets twice the time that the files took, and this. */
const SPARE_SECONDS = 5;

const outcomeOf = (test: TestEntry | undefined): Outcome =>
  test?.stuck ? "failed" : ((test?.result ?? test?.end)?.outcome ?? (test?.skipped ? "skipped" : "no-result"));
const isBad = (test: TestEntry | undefined): boolean => outcomeOf(test) === "failed" || outcomeOf(test) === "no-result";
const isBroken = ({ faults, state }: SpecEntry): boolean => faults.length > 0 || state === "running";
const timeOf = ({ heard }: SpecEntry): number => (heard ? heard.last - heard.first : 0);

/** The same test in another run of its file: by name, and where a name holds the time, by its place. */
function twinIn(other: SpecEntry, entry: SpecEntry, test: TestEntry): TestEntry | undefined {
  const ours = [...entry.tests.values()];
  const theirs = [...other.tests.values()];
  const isNamesake = ({ name }: TestEntry): boolean => name === test.name;
  const named = theirs.filter(isNamesake)[ours.filter(isNamesake).indexOf(test)];
  if (named) return named;
  const unmatched = (tests: TestEntry[], others: TestEntry[]): TestEntry[] =>
    tests.filter(({ name }) => !others.some((each) => each.name === name));
  const left = unmatched(ours, theirs);
  const right = unmatched(theirs, ours);
  return left.length === right.length ? right[left.indexOf(test)] : undefined;
}

/** What is left of a suspicion after one more try. */
function narrow(suspect: Suspect, again: SpecEntry, how: (typeof TRIES)[number]): Suspect {
  const { entry, tests } = suspect;
  if (how === "probed") {
    const stillBad = tests.filter((test) => isBad(twinIn(again, entry, test)));
    return { ...suspect, tests: stillBad, isBroken: suspect.isBroken && isBroken(again) };
  }
  const passing = tests.filter((test) => outcomeOf(twinIn(again, entry, test)) === "passed");
  return {
    entry,
    tests: passing,
    isBroken: suspect.isBroken && !isBroken(again) && again.tests.size > 0,
    plain: again,
  };
}

function overrule(journal: Journal, { entry, tests, isBroken: wasBroken, plain }: Suspect): void {
  if (wasBroken) {
    journal.forget(entry);
    entry.state = "ended";
    for (const test of plain?.tests.values() ?? [])
      journal.overrule(entry, test.id, test.name, test.result ?? { outcome: "no-result" });
  } else {
    for (const { id, name } of tests) journal.overrule(entry, id, name, { outcome: "passed" });
  }
  const what = wasBroken ? "It" : listSome(tests.map(({ name }) => JSON.stringify(name)));
  journal.notes.add(
    `${entry.spec.file}: ${what} failed only while Proofline measured it, which is Proofline's fault. The outcome is that of a plain run, and what ran there is not known in full.`,
  );
}

/** Gives how many of the files failed through us, or why the run was stopped. */
async function tryAgain(rerun: Rerun, entries: SpecEntry[], startUp: number): Promise<number | Stop> {
  const began = performance.now();
  let suspects: Suspect[] = entries.map((entry) => ({
    entry,
    tests: [...entry.tests.values()].filter(isBad),
    isBroken: isBroken(entry),
  }));
  function run(how: (typeof TRIES)[number], journal: Journal, env = rerun.env): Promise<Stop | null> {
    const settings = { ...rerun.settings, only: suspects.map(({ entry }) => entry.spec), shard: undefined, rerun: how };
    const own = SPARE_SECONDS + (2 * suspects.reduce((sum, { entry }) => sum + timeOf(entry), startUp)) / 1000;
    const left = capLeft(rerun.cap, began) ?? Number.POSITIVE_INFINITY;
    const limits = { cap: Math.min(own, left), stall: undefined, diagnosticsFile: undefined };
    return runJob({ ...rerun, ...limits, env, settings, journal, onProgress() {} });
  }

  for (const how of TRIES) {
    const journal = new Journal(rerun.coverage);
    const stop = await run(how, journal);
    if (stop === "signal") return stop;
    // A plain run that fails for a reason that no file owns up to clears nobody.
    if (how === "plain" && journal.faults.length > 0) return 0;
    suspects = suspects
      .map((suspect) => narrow(suspect, journal.entryOf(suspect.entry.spec), how))
      .filter((suspect) => suspect.tests.length > 0 || (suspect.isBroken && !stop));
    if (suspects.length === 0) return 0;
  }
  for (const suspect of suspects) overrule(rerun.journal, suspect);
  if (rerun.runner.hasNodeCounters) {
    const folder = mkdtempSync(join(rerun.work, "v8-"));
    const stop = await run("plain", new Journal(rerun.coverage), { ...rerun.env, NODE_V8_COVERAGE: folder });
    if (stop === "signal") return stop;
    for (const file of readV8Counters(folder, rerun.inventory).files.values())
      rerun.coverage.addCounted(evidenceOfCounted(file));
  }
  return suspects.length;
}

function errorOf({ faults, tests }: SpecEntry): string {
  const failed = [...tests.values()].map((test) => (test.result ?? test.end)?.error?.message).find(Boolean);
  return (faults[0]?.message ?? failed ?? "").replace(/\d+/g, "").slice(0, 40);
}

export async function rerunFailures(rerun: Rerun, entries: SpecEntry[]): Promise<Stop | null> {
  const failing = entries
    .filter((entry) => isBroken(entry) || [...entry.tests.values()].some(isBad))
    .sort((a, b) => timeOf(a) - timeOf(b));
  if (failing.length === 0) return null;
  const firstHeard = entries.reduce((first, { heard }) => Math.min(first, heard?.first ?? first), performance.now());
  const startUp = firstHeard - rerun.launched;
  // One of each kind of failure before a second of any, and the quickest first.
  const errors = failing.map(errorOf);
  const varied = new Set([...failing.filter((_, at) => errors.indexOf(errors[at] as string) === at), ...failing]);
  const first = [...varied].slice(0, FILES_TRIED_FIRST);
  const rest = [...varied].slice(FILES_TRIED_FIRST);

  rerun.announce?.(
    `Running ${plural(first.length, "failing test file")} again without Proofline, to be sure that it is not the cause.`,
  );
  const began = performance.now();
  let ours = await tryAgain(rerun, first, startUp);
  if (rest.length > 0 && ours === 0) {
    rerun.journal.notes.add(
      `${first.length} of the ${failing.length} failing test files were run again without Proofline, and it caused none of their failures. The others were not.`,
    );
  } else if (rest.length > 0 && typeof ours === "number") {
    ours = await tryAgain({ ...rerun, cap: capLeft(rerun.cap, began) }, rest, startUp);
  }
  return typeof ours === "number" ? null : ours;
}
