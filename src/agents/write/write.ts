// The recipe of `agent write`: measure, have each function's test written, measure again, and deliver.
import { analyse } from "../../analyse/analyse.ts";
import { readHidden } from "../../guard/lock/hidden.ts";
import type { Config } from "../../model/config.ts";
import { messageOf } from "../../model/errors.ts";
import type { Evidence } from "../../model/evidence.ts";
import { distinct } from "../../model/lists.ts";
import type { Analysis, Report } from "../../model/report.ts";
import { evidenceOf, sealPart } from "../../model/union.ts";
import type { SuspectedBug, Writing, WrittenTarget } from "../../model/writing.ts";
import { headCommit } from "../../system/git.ts";
import { stampUncommitted } from "../../system/uncommitted.ts";
import type { Limits } from "../../system/watchdog.ts";
import type { Run } from "../engine/run.ts";
import { secondsSince } from "../engine/task.ts";
import { addMutants, type Bench, benchIn, runTests, watchWrites, withWholeSuite } from "./bench.ts";
import { brokenIn, findBreakers, hold, land, whyStale } from "./deliver.ts";
import { withAdviceOnDoubts } from "./doubted-mutants.ts";
import { withoutMending } from "./mending-mutants.ts";
import { hashFunction, readEarlierBugs, readOpenBugs } from "./open-bugs.ts";
import { type Attempt, type Discard, type Job, writeTarget } from "./rounds.ts";
import { reportedOf } from "./suspected-bugs.ts";
import { measuresOf, type Named, readTarget, type Target } from "./targets.ts";
import type { Offer } from "./text-gates.ts";

export interface WriteOptions {
  config: Config;
  /** Given a run of the whole suite. */
  choose(suite: Analysis): Named[];
  rounds: number;
  hasReviewer: boolean;
  discards: Discard[];
  /** Takes a test in place of the working tree, and gives its address. */
  submit?(offer: Offer): Promise<string | undefined>;
  limits(): Limits;
  say(line: string): void;
}

export interface Written {
  /** The whole suite with the tests that got in, and the targets' mutants. */
  evidence: Evidence;
  before: Report;
  writing: Writing;
}

interface Entry extends Attempt, Pick<WrittenTarget, "outcome" | "seconds" | "url"> {
  target: Target;
}

const ONLY_DOUBTS = "To kill the mutants that are left would pin its suspected bug. Decide on that first.";

function measureBefore(run: Run, bench: Bench, { choose }: WriteOptions) {
  return withWholeSuite(bench, [], async () => {
    const listWritten = watchWrites(bench.root);
    const began = performance.now();
    const suite = await runTests(bench);
    const seconds = secondsSince(began);
    const functions = await run.step("targets", () => choose(analyse(suite.evidence)));
    const evidence = await addMutants(bench, suite, functions);
    const baseline = { ...analyse(evidence), seconds, written: listWritten() };
    const targets = await Promise.all(functions.map((each) => readTarget(bench, each, baseline)));
    return { evidence, baseline, targets };
  });
}

function earlierBugsOf({ run, bench, baseline }: Job, named: Named): SuspectedBug[] {
  return readEarlierBugs(run.root, hashFunction(bench.root, baseline.report, named), run.id).map(reportedOf);
}

function bugsOfOthers(job: Job): NonNullable<Writing["others"]> {
  const isHidden = readHidden(job.run.root)?.isHidden;
  return distinct(readOpenBugs(job.run.root).map(({ file, name }) => ({ file, name })))
    .filter(({ file, name }) => !job.targets.some((each) => each.file === file && each.name === name))
    .filter(({ file }) => !isHidden?.(file))
    .map((named) => ({ ...named, suspectedBugs: earlierBugsOf(job, named) }))
    .filter(({ suspectedBugs }) => suspectedBugs.length > 0);
}

async function attempt(job: Job, target: Target): Promise<Entry> {
  const suspectedBugs = earlierBugsOf(job, target);
  const isInDoubt = withoutMending(target.open, suspectedBugs).length === 0;
  const reason = target.obstacle ?? (isInDoubt ? ONLY_DOUBTS : undefined);
  if (reason) return { target, outcome: "skipped", reason, rounds: [], suspectedBugs, seconds: 0 };
  const attempted = await writeTarget(job, target);
  // From the log, so that what came before a resume counts too. A review's time is within its gate's.
  const prefix = `${target.file}:${target.name}/`;
  const timed = job.run.events.flatMap((event) =>
    "seconds" in event && event.key.startsWith(prefix) && !event.key.endsWith("/review") ? event.seconds : [],
  );
  return { ...attempted, target, outcome: "refused", seconds: timed.reduce((sum, each) => sum + each, 0) };
}

/** Measures the suite with the entries' offers, after taking away each that breaks it. Undefined where none is left. */
async function measureAfter({ bench, baseline, targets }: Job, entries: Entry[]): Promise<Evidence | undefined> {
  const offersNow = (): Offer[] => entries.flatMap(({ offer }) => offer ?? []);
  const measure = (isChecked: boolean): Promise<Evidence | undefined> =>
    withWholeSuite(bench, offersNow(), async () => {
      const suite = await runTests(bench);
      return isChecked || brokenIn(suite, baseline.report).length === 0 ? addMutants(bench, suite, targets) : undefined;
    });
  if (offersNow().length === 0) return undefined;
  const evidence = await measure(false);
  if (evidence) return evidence;
  const breakers = await findBreakers(bench, offersNow(), baseline.report);
  for (const entry of entries) {
    const reason = entry.offer && breakers.get(entry.offer);
    if (reason) Object.assign(entry, { offer: undefined, reason });
  }
  return offersNow().length > 0 ? measure(true) : undefined;
}

async function deliver(
  { run, bench }: Job,
  { target, offer }: Entry,
  { submit }: WriteOptions,
): Promise<Partial<Entry>> {
  if (!offer) return {};
  const held = (cause: string): Partial<Entry> => ({ outcome: "held", reason: `${cause} ${hold(run.out, offer)}` });
  if (submit)
    return submit(offer).then(
      (url) => ({ outcome: "submitted", url }),
      (error) => held(messageOf(error)),
    );
  const cause = whyStale(bench, target, offer) ?? land(run.root, offer);
  return cause ? held(cause) : { outcome: "landed" };
}

/** The bench's commit is one that nobody else has. */
function asOfProject({ parts, sources }: Evidence, root: string, isSame: boolean): Evidence {
  const commit = isSame ? headCommit(root) : undefined;
  const uncommitted = commit === undefined ? undefined : stampUncommitted(root, commit);
  return evidenceOf(
    parts.map((part) => sealPart({ ...part, commit, uncommitted })),
    sources,
  );
}

export function write(run: Run, options: WriteOptions): Promise<Written> {
  const { config, limits, say } = options;
  const began = performance.now();
  const earlier = run.events.reduce((sum, event) => sum + ("seconds" in event ? event.seconds : 0), 0);
  return run.inWorkspace({}, async (workspace) => {
    const bench = benchIn(workspace, run, config, limits);
    say("Measuring the suite as it is");
    const { evidence: before, baseline, targets } = await measureBefore(run, bench, options);
    const job: Job = { ...options, run, bench, baseline, targets };

    const others = bugsOfOthers(job);
    const entries: Entry[] = [];
    for (const target of targets) entries.push(await attempt(job, target));

    if (entries.some(({ offer }) => offer)) say("Measuring the suite with the new tests");
    let after = await measureAfter(job, entries);
    for (const entry of entries) {
      const key = `${entry.target.file}:${entry.target.name}`;
      Object.assign(entry, await run.step(`${key}/deliver`, () => deliver(job, entry, options)));
      run.decide(key, entry.outcome, entry.reason);
    }
    for (const { target, outcome } of entries)
      if (outcome === "landed" && target.setUp?.length) say(`${target.path}: ${target.setUp.join(" ")}`);
    // The report is of what got in.
    const delivered = entries.filter(({ outcome }) => outcome !== "held");
    if (delivered.length < entries.length)
      after = await measureAfter(
        job,
        delivered.map((each) => ({ ...each })),
      );

    const evidence = asOfProject(
      withAdviceOnDoubts(
        after ?? before,
        entries.flatMap(({ suspectedBugs }) => suspectedBugs),
      ),
      run.root,
      entries.every(({ outcome }) => !/held|submitted/.test(outcome)),
    );
    const { report } = analyse(evidence);
    const written = entries.map(({ target, offer, ...entry }): WrittenTarget => {
      const { file, name, path } = target;
      const measures = { before: measuresOf(baseline.report, target), after: measuresOf(report, target) };
      return { file, name, path: offer?.path ?? path, ...entry, ...measures };
    });
    const writing = {
      run: run.id,
      seconds: earlier + secondsSince(began),
      targets: written,
      ...(others.length > 0 && { others }),
    };
    return { evidence, before: baseline.report, writing };
  });
}
