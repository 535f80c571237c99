// The lines that a CI job's change touched, for the patch threshold.
import type { AnalyseOptions } from "../../analyse/options.ts";
import { UsageError } from "../../model/errors.ts";
import { changedLines, headCommit, isAncestor, tryGit } from "../../system/git.ts";
import { findBase, findTarget, readParents, type Target } from "./target.ts";

type Patch = Pick<AnalyseOptions, "patch" | "patchFault">;

const FETCH = "Check out with the history: `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab";

function patchSince(root: string, base: string | undefined): Patch {
  if (!base) return { patchFault: `no base was found. ${FETCH}` };
  const name = base.slice(0, 8);
  if (tryGit(root, ["merge-base", "--end-of-options", base, "HEAD"]))
    return { patch: { base: name, lines: changedLines(root, base) } };
  return { patchFault: `this checkout does not reach back to the base, ${name}. ${FETCH}` };
}

/** For the report of an uploaded commit. Changed lines are those of the working tree, so that must be the commit. */
export function readPatch(root: string, { commit, job }: Target, base: string | undefined): Patch {
  const isCheckedOut = headCommit(root) === commit;
  const found = isCheckedOut
    ? patchSince(root, base)
    : { patchFault: `${commit.slice(0, 8)} is not checked out here. Upload from a checkout of it` };
  const isFirst = isCheckedOut && readParents(root, commit).length === 0;
  // Outside CI nothing is gated, and a first commit changes nothing.
  return job && !isFirst ? found : { patch: found.patch };
}

/** For a command that was given no base. Nothing, unless the job is testing a pull request or a merge queue. */
export function readPatchOfJob(root: string, env: NodeJS.ProcessEnv): Patch {
  if (!env.GITHUB_BASE_REF && env.GITHUB_EVENT_NAME !== "merge_group" && !env.CI_MERGE_REQUEST_IID) return {};
  try {
    const target = findTarget(root, undefined, {}, env);
    const { job } = target;
    if (!job?.pullRequest && !job?.queueBase) return {};
    const holds = (commit?: string): boolean => Boolean(commit) && isAncestor(root, commit as string, "HEAD");
    // A job may check out something else, such as the base to make a baseline from.
    if (headCommit(root) && !holds(job.commit) && !holds(job.pullRequest?.head)) return {};
    return patchSince(root, findBase(root, target));
  } catch (error) {
    if (error instanceof UsageError) return { patchFault: error.message.replace(/\.$/, "") };
    throw error;
  }
}
