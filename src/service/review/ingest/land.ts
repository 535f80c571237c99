import { GitError, gitRemote } from "../../../system/git/bare.ts";
import type { LandingRow } from "../../store/review-tables.ts";
import { fetchBranch, isAncestor, type Mirror, whyNotFetched } from "../repository/mirror.ts";
import { type Change, commitChange } from "./commit.ts";

/** Pushes that may lose a race with other people's before one counts as rejected. */
const MOST_PUSHES = 4;

export type Landing = Pick<LandingRow, "state" | "sha" | "cause">;

export interface Ledger {
  /** The commit that an earlier try was about to push. */
  pending: string | null;
  /** Durable before the push starts. After a crash, it is how a push that went through is recognised. */
  record(sha: string): Promise<void>;
}

function causeOf(error: unknown): GitError {
  if (error instanceof GitError) return error;
  throw error;
}

/** Puts the change on one branch of the remote: at most once, and never by force. */
export async function land(mirror: Mirror, branch: string, change: Change, ledger: Ledger): Promise<Landing> {
  let sha = ledger.pending;
  let rejected: { at: string; cause: string } | undefined;
  for (let pushes = 0; ; pushes++) {
    const tip = await fetchBranch(mirror, branch).catch(causeOf);
    if (tip instanceof GitError) return { state: "failed", sha, cause: whyNotFetched(branch, tip) };
    if (sha && (await isAncestor(mirror, sha, tip))) return { state: "pushed", sha, cause: null };
    // Only a branch that moved is a reason to try again.
    if (rejected && (rejected.at === tip || pushes >= MOST_PUSHES))
      return { state: "failed", sha, cause: rejected.cause };

    const made = await commitChange(mirror, tip, change).catch(causeOf);
    if (made instanceof GitError) return { state: "failed", sha, cause: made.message };
    if (!made) return { state: "unchanged", sha: null, cause: null };
    sha = made;
    await ledger.record(sha);
    const push = ["push", "--quiet", "--no-verify", "--", mirror.url, `${sha}:refs/heads/${branch}`];
    const answer = await gitRemote(mirror.store, push).catch(causeOf);
    if (!(answer instanceof GitError)) return { state: "pushed", sha, cause: null };
    rejected = { at: tip, cause: `The push was rejected: ${answer.message}` };
  }
}
