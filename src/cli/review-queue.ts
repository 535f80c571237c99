// The service's review queue, as commands use it.
import { resolveCommit } from "../service/client/target.ts";
import type { Submitted } from "../service/review/routes.ts";
import type { CandidateDetail } from "../service/review/views.ts";
import { currentBranch, headCommit } from "../system/git.ts";
import { clientOf, findProjectRoute, type ServiceFlags } from "./service-flags.ts";

export interface SubmitFlags extends ServiceFlags {
  branch?: string;
  commit?: string;
}

/** For another branch than the one checked out, HEAD says nothing: the service takes that branch's newest commit. */
function placeOf(root: string, flags: SubmitFlags): { branch?: string; sha?: string } {
  const here = currentBranch(root);
  const { branch = here, commit } = flags;
  if (commit) return { branch, sha: resolveCommit(root, commit) };
  return { branch, sha: branch === here || here === undefined ? headCommit(root) : undefined };
}

export async function sendCandidates(
  root: string,
  files: { path: string; content: string }[],
  flags: SubmitFlags,
): Promise<Submitted["candidates"]> {
  const client = clientOf(flags);
  const body = { ...placeOf(root, flags), files };
  const { candidates } = await client.json<Submitted>("POST", `${await findProjectRoute(client, flags)}/candidates`, {
    body,
  });
  return candidates;
}

/** Newest first. */
export async function fetchDiscarded(flags: ServiceFlags): Promise<{ path: string; reason: string }[]> {
  const client = clientOf(flags);
  const route = `${await findProjectRoute(client, flags)}/decisions`;
  const { candidates } = await client.json<{ candidates: CandidateDetail[] }>("GET", route);
  const words: Record<string, string> = (await import("../service/review/decide.ts")).REASONS.discard;
  return candidates
    .toReversed()
    .flatMap(({ path, decision }) =>
      decision?.decision === "discard"
        ? { path, reason: [words[decision.reason ?? ""], decision.note].filter(Boolean).join(": ") }
        : [],
    );
}
