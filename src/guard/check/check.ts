// The steps of `check`: choose the tests, run them, mutate the changed lines, then compare with the base.
import { realpathSync } from "node:fs";
import { leftSuitesOf } from "../../analyse/left-suites.ts";
import { type CollectRequest, collect } from "../../collect/collect.ts";
import { rulesOf } from "../../model/config.ts";
import { UsageError } from "../../model/errors.ts";
import type { Evidence } from "../../model/evidence.ts";
import { listSome, plural } from "../../model/phrases.ts";
import { isOfSuite } from "../../model/suites.ts";
import type { Stop } from "../../model/words.ts";
import type { MutateOptions } from "../../mutate/mutate.ts";
import { hasScript } from "../../source/kinds.ts";
import { changedLines, git, headCommit, mergeBase } from "../../system/git.ts";
import { isInside } from "../../system/paths.ts";
import { findAffectedTests, type Selection } from "../affected/affected-tests.ts";
import { holdsState } from "../affected/holds-state.ts";
import { changedBetween, readCommit } from "../change/commit-tree.ts";
import { closeScratch, type Scratch } from "../change/crossings.ts";
import { type Base, collectRequest, type Job, openJob, type Request, type Run, runIn } from "../change/job.ts";
import { mutateLines } from "../change/mutate-lines.ts";
import { observe } from "../change/observe.ts";
import { withObserved } from "../change/record.ts";
import { isTestSideByPath } from "../change/split.ts";
import { listChanged, readWorkingTree } from "../change/working-tree.ts";
import { type Checkout, type OpenCheckout, openCheckout } from "../checkout/clean-checkout.ts";

export interface CheckRequest extends Request {
  base: string;
  fix?: boolean;
  strict?: boolean;
  /** Run every test, whatever the change can reach. */
  all?: boolean;
  /** False leaves the changed lines unmutated. */
  mutants?: boolean;
  /** The report's folder, and the evidence in it by which tests are chosen. */
  out: string;
  evidenceFile: string;
  progress?: CollectRequest["progress"];
  standby?: CollectRequest["standby"];
  mutation?: Pick<MutateOptions, "cache" | "onProgress" | "session">;
}

export interface Checked {
  /** With the mutants, and what was observed. */
  evidence: Evidence;
  stop?: Stop;
}

/** What one `check` can leave to the next. */
export interface Kept extends Pick<Scratch, "checkouts" | "runs"> {
  /** All that they depend on, beside the files that each run puts in place. */
  stamp?: string;
}

export const keepNothing = (): Kept => ({ checkouts: new Map(), runs: new Map() });

export const SETS_CHECKOUTS_UP = /(^|\/)(package\.json|[^/]*[.-]lock\w*(\.\w+)?|proofline\.config\.json)$/;

function chooseTests(request: CheckRequest, job: Job, changedOutside: number): Selection {
  const { root, base, all, evidenceFile } = request;
  if (all) return { all: true, files: [], reasons: [] };
  if (changedOutside > 0)
    return { all: true, files: [], reasons: ["Taking every test file, as files changed outside this folder."] };
  const needsProof = (path: string): boolean => isTestSideByPath(path, job.config);
  const known = new Map<string, boolean>();
  function isStateful(path: string): boolean {
    if (!known.has(path)) known.set(path, holdsState(path, job.head.text(path) ?? ""));
    return known.get(path) as boolean;
  }
  return findAffectedTests(root, base, job.config, evidenceFile, { needsProof, holdsState: isStateful });
}

async function runTests(
  job: Job,
  place: Checkout | undefined,
  selection: Selection,
  request: CheckRequest,
): Promise<Run> {
  const { all, files, reasons, passOver = {} } = selection;
  job.say(
    `Running ${all ? "every test file" : plural(files.length, "test file")} for the changes since ${request.base}.`,
  );
  for (const reason of reasons) job.say(reason);
  const chosen = all ? {} : { only: files, changed: request.base };
  const more = { ...chosen, writesNothing: true, progress: request.progress, announce: job.say };
  const run = async (given: Partial<CollectRequest>): Promise<Run> =>
    place
      ? runIn(place, job, given)
      : { ...(await collect({ ...collectRequest(job, job.root), ...given })), missing: [] };

  const first = await run({ ...more, passOver, standby: place ? undefined : request.standby });
  const wentWrong = first.evidence.parts.flatMap(({ tests, faults }) => [
    ...tests.filter(({ outcome }) => outcome === "failed" || outcome === "no-result"),
    ...faults,
  ]);
  // pytest runs all files in one process, where one may set up a fixture, a doctest's names or sys.path for another.
  const hasPytest = first.evidence.parts.some(({ tools }) => tools.includes("pytest"));
  const isPytests = ({ file }: { file: string }): boolean => hasPytest && !hasScript(file) && !file.endsWith(".go");
  if (!all && !first.stop && wentWrong.some(isPytests)) {
    job.say("Running every test file, as one that failed may need those that were left out.");
    return run({ ...more, only: undefined, changed: undefined });
  }
  if (first.stop || !wentWrong.some(({ file }) => Object.hasOwn(passOver, file))) return first;
  job.say("Running whole files, as a test that failed may need those that were left out.");
  return run(more);
}

/** A suite that cannot run here changes no verdict, unless it is the one that changed. */
function missingSuites({ parts }: Evidence, changed: readonly string[]): string[] {
  return leftSuitesOf(parts).flatMap((suite) => {
    const touched = changed.filter((path) => suite.cause === "not-installed" && isOfSuite(path, suite));
    return touched.length > 0
      ? `The change touches ${listSome(touched)}, and ${suite.runner} is not installed. ${suite.install}`
      : [];
  });
}

export async function check(request: CheckRequest, given?: Kept): Promise<Checked> {
  const { root, out, fix, strict } = request;
  const top = realpathSync.native(git(root, ["rev-parse", "--show-toplevel"]));
  const commit = headCommit(root);
  if (!commit) throw new UsageError(`${root} has no commit yet. Commit once, so that there is a base to compare with.`);
  const id = mergeBase(root, request.base);
  const base: Base = { name: request.base, id, fork: readCommit(root, id), tip: readCommit(root, request.base) };
  const head = readWorkingTree(root, base.fork, listChanged(root, id, [out]));
  const changed = changedBetween(base.fork, head);
  const outside = top === root ? [] : listChanged(top, id, [out]).filter((path) => !isInside(root, `${top}/${path}`));
  const job = openJob(request, head, base);

  const kept = given ?? keepNothing();
  const stamp = JSON.stringify([
    id,
    commit,
    outside,
    changed.filter((path) => SETS_CHECKOUTS_UP.test(path)).map((path) => head.ids.get(path)),
  ]);
  if (kept.stamp !== stamp) closeScratch(kept);
  kept.stamp = stamp;
  const openNew = (): Promise<OpenCheckout> =>
    openCheckout({
      ...job,
      ...job.limits(),
      commit,
      installed: true,
      ignored: "all",
      uncommitted: listChanged(top, commit, [out]),
    });
  const scratch: Scratch = { ...kept, openNew, isLikeWorkingTree: true };
  try {
    // A build would write into the working tree, and without one the tests would run on old output.
    const built = job.config.build === undefined ? undefined : await openNew();
    if (built) kept.checkouts.set("new", { checkout: built, shown: new Set() });
    const place = built && { ...built, failure: await built.build(job.limits()) };
    const folder = built?.root ?? root;

    const selection = chooseTests(request, job, outside.length);
    const tested = await runTests(job, place, selection, request);
    const { run, notMutated } =
      request.mutants === false
        ? { run: tested, notMutated: "--no-mutants was given" }
        : await mutateLines(job, tested, changedLines(root, id), { ...request.mutation, root: folder });

    const asked = selection.all ? undefined : selection.files.filter((path) => !selection.passOver?.[path]);
    const how = { folder, asked, scratch, strict, check: { fix, changedOutside: outside.length } };
    const { verification, notes } = await observe(job, run, how);
    verification.missing.push(...missingSuites(run.evidence, changed));
    if (verification.change) verification.change.notMutated = notMutated;
    if (changed.length + outside.length === 0) notes.push(`Nothing differs from ${request.base}.`);
    const evidence = withObserved(run.evidence, { verification, rules: rulesOf(job.config), notes });
    return { evidence, stop: verification.stop };
  } finally {
    // The new side changes with each save, so only the base's checkout is worth keeping.
    kept.checkouts.get("new")?.checkout.close();
    kept.checkouts.delete("new");
    if (!given) closeScratch(kept);
  }
}
