// The steps of `verify`: get HEAD's facts, check the lock, compare with the base.
import { rulesOf } from "../../model/config.ts";
import { UsageError } from "../../model/errors.ts";
import type { Evidence } from "../../model/evidence.ts";
import { listSome } from "../../model/phrases.ts";
import type { Report } from "../../model/report.ts";
import type { Stop } from "../../model/words.ts";
import { changedLines, git, headCommit, mergeBase } from "../../system/git.ts";
import { readCommit } from "../change/commit-tree.ts";
import { closeScratch, type Scratch } from "../change/crossings.ts";
import { type Base, type Job, openJob, type Request, type Run, runIn } from "../change/job.ts";
import { type MutatedLines, mutateLines } from "../change/mutate-lines.ts";
import { type Observing, observe } from "../change/observe.ts";
import { withObserved } from "../change/record.ts";
import { listChanged } from "../change/working-tree.ts";
import { openCheckout } from "../checkout/clean-checkout.ts";
import { readGivenEvidence } from "./given-evidence.ts";

export interface VerifyRequest extends Request {
  base?: string;
  /** The id of a commit to verify in place of HEAD. */
  commit?: string;
  /** The base's facts, for softening. */
  baseline?: Report;
  /** Files that stand in for the re-run. */
  evidence?: readonly string[];
  strict?: boolean;
  /** Our own outputs and inputs, which are no part of the work. */
  ours: readonly string[];
}

export interface Verified {
  /** With what was observed. */
  evidence: Evidence;
  stop?: Stop;
  /** The working tree is as HEAD has it. */
  isClean: boolean;
}

function readBase(root: string, name: string, head: string): Base {
  const id = mergeBase(root, name, head);
  return { name, id, fork: readCommit(root, id), tip: readCommit(root, name) };
}

/** Only where a gate asks for them, so that a check which was quick stays so. */
function mutateForGate(job: Job, run: Run, root: string): MutatedLines | Promise<MutatedLines> {
  if (!job.base || !job.config.thresholds.mutation)
    return { run, notMutated: "`verify` runs mutants only for thresholds.mutation. `proofline check` always does" };
  return mutateLines(job, run, changedLines(root, job.base.id), { root });
}

export async function verify(request: VerifyRequest): Promise<Verified> {
  const { root, baseline, strict, say } = request;
  git(root, ["rev-parse", "--git-dir"]);
  const commit = request.commit ?? headCommit(root);
  if (!commit) throw new UsageError(`${root} has no commit yet. Commit the work, then verify it.`);
  const base = request.base === undefined ? undefined : readBase(root, request.base, commit);
  const job = openJob(request, readCommit(root, request.commit ?? "HEAD"), base);
  const name = `HEAD (${commit.slice(0, 10)})`;

  async function finish({ run, notMutated }: MutatedLines, how: string, observing: Observing): Promise<Verified> {
    const { verification, notes } = await observe(job, run, { ...observing, baseline, strict });
    if (verification.change) verification.change.notMutated = notMutated;
    const dirty = listChanged(root, "HEAD", request.ours);
    if (dirty.length > 0)
      notes.push(`The tree has uncommitted changes, which count for nothing: ${listSome(dirty, 5)}.`);
    const observed = { verification, rules: rulesOf(job.config), notes: [how, ...notes] };
    return { evidence: withObserved(run.evidence, observed), stop: verification.stop, isClean: dirty.length === 0 };
  }
  if (request.evidence) {
    const run = { ...readGivenEvidence(request.evidence, job.head, job.config), stop: null, launches: [] };
    const how = `Nothing was re-run: the given evidence stands in, as far as its hashes match ${name}.`;
    return finish({ run }, how, { folder: root, owesAll: true });
  }

  say(`Re-running ${name} in a clean checkout.`);
  const checkout = await openCheckout({ ...job, ...job.limits(), commit });
  const scratch: Scratch = {
    checkouts: new Map([["new", { checkout, shown: new Set() }]]),
    runs: new Map(),
    openNew: async () => checkout,
    isLikeWorkingTree: false,
  };
  try {
    const failure = checkout.failure ?? (await checkout.build(job.limits()));
    const run = await runIn({ ...checkout, failure }, job);
    const how = `${name} was checked out afresh. ${failure ? "" : checkout.dependencies}`.trim();
    return await finish(await mutateForGate(job, run, checkout.root), how, { folder: checkout.root, scratch });
  } finally {
    closeScratch(scratch);
  }
}
