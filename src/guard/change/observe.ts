// All that `check` and `verify` find out beside the tests' own run: the lock's state, softening, and the runs across sides.
import { analyse } from "../../analyse/analyse.ts";
import type { ObservedChange } from "../../model/change.ts";
import { CONFIG_FILE, rulesOf } from "../../model/config.ts";
import { pack } from "../../model/int-set.ts";
import { distinct } from "../../model/lists.ts";
import { listSome } from "../../model/phrases.ts";
import type { Analysis, Report } from "../../model/report.ts";
import type { Verification } from "../../model/verification.ts";
import type { Stop } from "../../model/words.ts";
import type { Sides, Softening } from "../softening/change.ts";
import { compareConfigs } from "../softening/settings.ts";
import { findSoftening, withParsers } from "../softening/softening.ts";
import { noteOnInnerLocks } from "./check-lock.ts";
import { changedBetween } from "./commit-tree.ts";
import { crossSides } from "./cross-sides.ts";
import type { Scratch } from "./crossings.ts";
import type { Base, Job, Run } from "./job.ts";
import { lockedNotRun, runnerOfLanguage } from "./locked-not-run.ts";
import { newInDiff } from "./new-in-diff.ts";
import { filesNotRun } from "./not-run.ts";
import { readPatchLines } from "./patch-lines.ts";
import { readDiff, readSubjects } from "./read-diff.ts";
import { unchangedIn } from "./record.ts";

export interface Observing {
  /** The folder that holds the new side's files, as the tests' own run saw them. */
  folder: string;
  /** The test files that the run was asked for, where that is not all. */
  asked?: readonly string[];
  /** Absent where nothing may be run. */
  scratch?: Scratch;
  /** The base's facts, for softening, in place of running it. */
  baseline?: Report;
  strict?: boolean;
  /** Every test must have run, and not only the locked ones. */
  owesAll?: boolean;
  /** Only `check` asks these. */
  check?: { fix?: boolean; changedOutside: number };
}

export interface Observed {
  verification: Verification;
  notes: string[];
}

interface Compared {
  softened: Softening[];
  notes: string[];
  stop: Stop | null;
  more: Pick<Verification, "patch" | "unchanged" | "skippedAtBase" | "change" | "diff">;
}

async function compareWithBase(
  job: Job & { base: Base },
  run: Run,
  analysis: Analysis,
  how: Observing,
): Promise<Compared> {
  const { head, base, config } = job;
  const { folder, scratch, baseline, strict } = how;
  const { report } = analysis;
  // Read before any other files are put in the folder.
  const testFiles = analysis.facts.testFiles.map(({ path }) => path);
  const files = readDiff(job, base, folder, testFiles);
  const lines = readPatchLines(folder, base.id, files);
  const patch = { base: base.name, files: [...lines].map(([path, each]) => ({ path, lines: pack(each) })) };
  const unchanged = strict ? unchangedIn(run.evidence, newInDiff(folder, base.id, run.evidence)) : undefined;
  const outside = how.check?.changedOutside || undefined;
  const diff = { base: base.name, subjects: readSubjects(job.root, base), files, outside };

  const changed = changedBetween(base.fork, head);
  const sides: Sides = { before: base.fork, after: head, changed, conventions: config.conventions };
  const canCross = scratch && !run.stop && run.missing.length === 0;
  const crossed = canCross ? await crossSides(job, sides, analysis, lines, { ...how, scratch }) : undefined;
  const before = baseline ?? crossed?.before;
  const notes = crossed?.notes ?? [];
  if (!scratch && !baseline)
    notes.push("Tests were compared by their syntax alone. Give --baseline to compare facts too.");
  const softened = [
    ...findSoftening(
      await withParsers(sides),
      before && report.tests.length > 0 ? { before, after: report } : undefined,
    ),
    ...compareConfigs(CONFIG_FILE, base.fork.config(), head.config()),
  ];
  // `verify` has always called a changed value softening, and a config may block on that code.
  const isSettled = ({ isOfValue, file }: Softening): boolean =>
    Boolean(how.check && isOfValue && crossed?.settled.has(file) && config.findings["test-softened"] !== "block");
  const change = crossed && withoutHiddenValues(crossed.change, job);
  return {
    softened: softened.filter((each) => !isSettled(each)),
    notes,
    stop: crossed?.stop ?? null,
    more: { patch, unchanged, skippedAtBase: strict ? crossed?.skippedAtBase : undefined, change, diff },
  };
}

function withoutHiddenValues(change: ObservedChange, { isHidden }: Job): ObservedChange {
  const shown = <Test extends { file: string; failure?: unknown }>(test: Test): Test =>
    isHidden(test.file) ? { ...test, failure: undefined } : test;
  return { ...change, written: change.written.map(shown), broken: change.broken.map(shown) };
}

async function missingFor(job: Job, run: Run, report: Report, { asked, owesAll }: Observing): Promise<string[]> {
  const { head, lock, isAccepted, base } = job;
  const missing = [...run.missing];
  const owed = (asked ?? head.paths).filter((path) => (owesAll || lock.protection(path)) && !isAccepted(path));
  const due = run.stop || run.missing.length > 0 ? [] : owed;
  const idle = [
    ...filesNotRun(
      due.filter((path) => !runnerOfLanguage(path)),
      job,
      report,
    ),
    ...(await lockedNotRun(due.filter(lock.protection), job, run.evidence.parts)),
  ];
  if (idle.length > 0) {
    const which = idle.every(lock.protection) ? "Locked tests" : "Tests";
    missing.push(
      `${which} did not run: ${listSome(idle, 5)}. Have the runner run them, or let a person --accept their absence.`,
    );
  }
  const behind = lock.behind.filter((path) => !isAccepted(path));
  if (behind.length > 0)
    missing.push(`${base?.name} has newer locked files: ${listSome(behind, 5)}. Merge it, and run this again.`);
  return missing;
}

export async function observe(job: Job, run: Run, how: Observing): Promise<Observed> {
  const { base, config, lock, isAccepted } = job;
  const analysis = analyse(run.evidence, { rules: rulesOf(config), stop: run.stop });
  const compared = base && (await compareWithBase({ ...job, base }, run, analysis, how));
  const { softened = [], notes = [], more } = compared ?? {};
  const stop = run.stop ?? compared?.stop;

  const settled = more?.change?.broken.filter(({ accepted }) => accepted) ?? [];
  const accepted = [...[...lock.broken, ...softened].filter(({ file }) => isAccepted(file)), ...settled];
  const files = [...new Set(accepted.map(({ file }) => file))];
  if (files.length > 0) notes.push(`Changes accepted with --accept: ${listSome(files, 5)}.`);
  const changed = base ? changedBetween(base.fork, job.head) : [];
  if (job.accept.length > 0 && base && files.length === 0 && !changed.some(isAccepted))
    notes.push(`--accept matches no changed file: ${listSome(job.accept)}.`);
  if (more?.diff && job.accept.length > 0) more.diff.accepted = distinct([...files, ...changed.filter(isAccepted)]);
  notes.push(...noteOnInnerLocks(job.head.paths, changed));
  const softenings = softened
    .filter(({ file }) => !isAccepted(file))
    .map(({ before, after, isOfValue, ...rest }) => (job.isHidden(rest.file) ? rest : { ...rest, before, after }));
  const verification: Verification = {
    breaches: lock.broken.filter(({ file }) => !isAccepted(file)),
    softenings,
    missing: await missingFor(job, run, analysis.report, how),
    ...(stop && { stop }),
    ...(how.strict && { strict: true }),
    ...more,
  };
  return { verification, notes: [...job.notes, ...notes] };
}
