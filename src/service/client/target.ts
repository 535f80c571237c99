// Which commit an upload is for, and which part of that commit's evidence it is.

import type { PartLabel } from "../../model/combine/attempts.ts";
import { UsageError } from "../../model/errors.ts";
import type { Evidence } from "../../model/evidence.ts";
import { DEFAULT_SUITE, evidenceOf, sealPart } from "../../model/union.ts";
import { subjectOf } from "../../system/commit-subject.ts";
import { commitOf, currentBranch, defaultBranch, headCommit, tryGit } from "../../system/git.ts";
import { ciJobOf } from "./ci.ts";
import type { CiJob } from "./forge.ts";

export interface Target {
  /** The commit that was tested. */
  commit: string;
  branch?: string;
  committedAt?: string;
  subject?: string;
  job?: CiJob;
}

/** A whole hash needs no checkout. */
export function resolveCommit(root: string, name: string): string {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/i.test(name) ? name.toLowerCase() : commitOf(root, name);
}

function commitIn({ parts }: Evidence): string | undefined {
  const commits = [...new Set(parts.flatMap(({ commit }) => commit ?? []))];
  if (commits.length <= 1) return commits[0];
  throw new UsageError(
    `These files come from different commits (${commits.join(", ")}). Upload each commit's by themselves.`,
  );
}

/** What ran outranks what is checked out, and that outranks what CI was asked to run. */
export function findTarget(
  root: string,
  evidence: Evidence | undefined,
  given: { commit?: string; branch?: string },
  env: NodeJS.ProcessEnv,
): Target {
  const checkedOut = headCommit(root);
  const tested = given.commit ? resolveCommit(root, given.commit) : ((evidence && commitIn(evidence)) ?? checkedOut);
  const job = ciJobOf(env, tested);
  const commit = tested ?? job?.commit;
  if (!commit) throw new UsageError(`${root} is not a git checkout, and no CI names a commit. Give --commit.`);
  const show = (format: string, sha = commit): string | undefined =>
    tryGit(root, ["log", "-1", "--no-show-signature", `--format=${format}`, "--end-of-options", sha]);
  return {
    commit: resolveCommit(root, commit),
    branch: given.branch || job?.branch || (commit === checkedOut ? currentBranch(root) : undefined),
    committedAt: show("%cI"),
    // The subject of a pull request's merge commit is two hashes.
    subject: subjectOf(show("%s", job?.pullRequest?.head) ?? show("%s") ?? ""),
    job,
  };
}

/** The job's suite, shard, run and attempt fill in for those that neither a flag nor the evidence gave. */
export function labelledBy(job: CiJob | undefined, evidence: Evidence, given: Partial<PartLabel>): Evidence {
  if (!job) return evidence;
  const { parts, sources } = evidence;
  const jobShard = parts.every(({ shard }) => shard === null) ? job.shard : undefined;
  const jobAttempt =
    given.attempt === undefined && parts.every(({ attempt }) => attempt === 1) ? job.attempt : undefined;
  const highest = Math.max(...parts.map(({ attempt }) => attempt));
  const labelled = parts.map((part) => {
    const shard = jobShard ?? part.shard;
    const run = part.run ?? job.run;
    // What `check` or `verify` saw goes with this job's tests. Under its own name, any other job's would replace it.
    if (part.verification && part.tests.length === 0)
      return sealPart({
        ...part,
        shard,
        suite: given.suite ?? (job.suite || part.suite),
        run,
        attempt: jobAttempt ?? highest,
      });
    const jobSuite = given.suite === undefined && part.suite === DEFAULT_SUITE && ((shard && job.group) || job.suite);
    return sealPart({
      ...part,
      shard,
      suite: jobSuite || part.suite,
      run,
      attempt: jobAttempt ?? part.attempt,
    });
  });
  return evidenceOf(labelled, sources);
}

/** From the commit's own text, which names its parents also in a shallow clone. */
export function readParents(root: string, commit: string): string[] {
  const header = tryGit(root, ["cat-file", "commit", commit])?.split("\n\n")[0] ?? "";
  return [...header.matchAll(/^parent (\w+)$/gm)].map(([, parent]) => parent as string);
}

/** The merge base. For a commit that is on the base branch itself, the one before it. */
export function findBase(root: string, { commit, job }: Target, ref?: string): string | undefined {
  const parents = readParents(root, commit);
  const pullRequest = job?.pullRequest;
  if (!ref && pullRequest?.head && parents[1] === pullRequest.head) return parents[0];
  const named = pullRequest?.base ?? job?.queueBase;
  const usual = job ? `origin/${job.defaultBranch ?? "HEAD"}` : defaultBranch(root);
  const other = ref ? commitOf(root, ref) : named || usual;
  if (!other) return undefined;
  const base = tryGit(root, ["merge-base", "--end-of-options", other, commit]);
  return base === commit ? parents[0] : (base ?? (ref ? undefined : named));
}
