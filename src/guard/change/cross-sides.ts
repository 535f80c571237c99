// The runs across the two sides, in their order: the base as it is, the new tests on its code, its tests on the new code.
import { analyse } from "../../analyse/analyse.ts";
import type { ObservedChange } from "../../model/change.ts";
import { rulesOf } from "../../model/config.ts";
import { distinct } from "../../model/lists.ts";
import { listSome } from "../../model/phrases.ts";
import type { Analysis, Report } from "../../model/report.ts";
import type { Verification } from "../../model/verification.ts";
import type { Stop } from "../../model/words.ts";
import { isTestPath } from "../../source/kinds.ts";
import type { Sides } from "../softening/change.ts";
import { isSupport } from "../softening/softening.ts";
import { Crossings, type Scratch } from "./crossings.ts";
import { compareDependencies } from "./dependencies.ts";
import { changedDoctests } from "./doctests.ts";
import type { Inquiry } from "./inquiry.ts";
import type { Base, Job } from "./job.ts";
import { compareNames } from "./names.ts";
import { filesNotRun } from "./not-run.ts";
import { filesAltered, NO_OLD_TESTS, tryOldTests } from "./old-tests.ts";
import { skippedAtBase } from "./record.ts";
import { splitChange } from "./split.ts";
import { findTestAware } from "./test-aware.ts";
import { testFileTeller } from "./test-files.ts";
import { filesWritten, tryWrittenTests } from "./written-tests.ts";

export interface CrossedSides {
  change: ObservedChange;
  /** The base's own report, of the files that can show softening. */
  before?: Report;
  skippedAtBase: Verification["skippedAtBase"];
  /** The base's test files whose every test was tried on the new code. */
  settled: Set<string>;
  notes: string[];
  stop: Stop | null;
}

interface Options {
  folder: string;
  scratch: Scratch;
  asked?: readonly string[];
  baseline?: Report;
  check?: { fix?: boolean; changedOutside: number };
}

/** The base's test files in which a comparison of facts may show softening: often a few, or none. */
function filesInDoubt(
  { job, split, facts }: Inquiry,
  sides: Sides,
  report: Report,
  { asked, check }: Options,
): string[] {
  const isReconfigured = sides.changed.some((path) => isSupport(path, sides));
  if (report.tests.length === 0 || sides.changed.length === 0) return [];
  // After an edit of product code alone, `check` must not wait for a run of the base.
  if (check && split.tests.length === 0 && !isReconfigured) return [];
  const isTest = testFileTeller(split.before, facts, sides.conventions);
  const isWide = sides.changed.some((path) => isSupport(path, sides) && isTestPath(path, sides.conventions));
  const idle = report.tests.filter(({ owns, entered }) =>
    owns === undefined ? entered.length === 0 : !entered.includes(owns),
  );
  const skipping = isReconfigured ? report.tests.filter(({ outcome }) => outcome === "skipped") : [];
  const all = asked ?? job.head.paths;
  const doubtful = [
    ...sides.changed,
    ...(isWide ? all : filesNotRun(all, job, report)),
    ...[...(check && !isReconfigured ? [] : idle), ...skipping].map(({ file }) => file),
  ];
  const isPartial = (path: string): boolean => facts.testFiles.some((file) => file.path === path && file.partial);
  return distinct(doubtful).filter((path) => isTestPath(path, sides.conventions) && isTest(path) && !isPartial(path));
}

export async function crossSides(
  job: Job & { base: Base },
  sides: Sides,
  { report, facts }: Analysis,
  lines: ReadonlyMap<string, readonly number[]>,
  options: Options,
): Promise<CrossedSides> {
  const { base } = job;
  const { folder, scratch, baseline, check } = options;
  const split = splitChange(
    job,
    base,
    folder,
    facts.testFiles.map(({ path }) => path),
  );
  const crossings = new Crossings(job, split, compareDependencies(split), scratch, folder);
  const changedOutside = check?.changedOutside ?? 0;
  const names = split.tests.length > 0 ? await compareNames(split) : { lost: [], gained: [] };
  const inquiry: Inquiry = { job, split, names, crossings, facts, changedOutside, ranInScratch: folder !== job.root };
  const code = split.code.length + changedOutside;

  const writtenIn = filesWritten(inquiry);
  const altered = code > 0 ? filesAltered(inquiry) : [];
  const doubtful = baseline ? [] : filesInDoubt(inquiry, sides, report, options);
  const files = distinct([...writtenIn.filter((path) => base.fork.ids.has(path)), ...altered, ...doubtful]).sort();
  if (files.length > 0) job.say(`Running ${listSome(files, 5)} at ${base.name}, to compare facts.`);
  const atBase =
    files.length > 0
      ? await crossings.run({ code: "base", tests: "base", files, isMeasured: doubtful.length > 0 })
      : undefined;
  const written = await tryWrittenTests(inquiry, writtenIn, atBase?.facts);
  const old = atBase && altered.length > 0 ? await tryOldTests(inquiry, altered, atBase) : NO_OLD_TESTS;
  const doctests = changedDoctests(inquiry);

  const hasRun = atBase && !atBase.stop && atBase.missing.length === 0;
  const whole =
    hasRun && doubtful.length > 0 ? analyse(atBase.evidence, { rules: rulesOf(job.config) }).report : undefined;
  const failure =
    atBase && !hasRun ? [`Facts could not be compared, as ${base.name} did not run. ${atBase.missing.join(" ")}`] : [];
  return {
    change: {
      base: base.name,
      fork: base.id,
      ...(check?.fix && { fix: true }),
      changedFiles: { tests: split.tests.length, code },
      written: [...written, ...doctests.written],
      ...old,
      unchecked: [...old.unchecked, ...doctests.unchecked],
      testAware: check ? findTestAware(split, lines).filter(({ file }) => !job.isAccepted(file)) : [],
    },
    before: whole && { ...whole, tests: whole.tests.filter(({ file }) => doubtful.includes(file)) },
    skippedAtBase: atBase && skippedAtBase(facts, atBase.facts),
    settled: new Set(altered.filter((path) => !old.unchecked.some(({ file }) => file === path))),
    notes: [...failure, ...crossings.notes()],
    stop: crossings.stop,
  };
}
