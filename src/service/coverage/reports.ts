// The way from a commit's row to what is computed from its uploads.

import { messageOf } from "../../model/errors.ts";
import { groupBy } from "../../model/lists.ts";
import { type ComputeFunction, LIGHT_BYTES } from "../compute/compute.ts";
import type { StoredCommit } from "../compute/loader.ts";
import { OverLimit } from "../compute/process.ts";
import { causeOf, isDamage, Problem, problemOf } from "../http/problem.ts";
import type { Service } from "../service.ts";
import { digestOf } from "../store/blobs.ts";
import { findCommit, saveSummary } from "../store/commits.ts";
import type { CommitRow, Project } from "../store/tables.ts";
import { blobsOf, listUploads } from "../store/uploads.ts";
import type { Summary } from "./views.ts";
import { loadSummary } from "./views.ts";

export function commitPath(project: Project, sha: string): string {
  return `/p/${project.name}/commits/${sha}`;
}

function noCommit(sha: string): Problem {
  return new Problem(
    404,
    `Nothing is uploaded for commit ${sha}. For a pull request, ask for the merge commit that was tested.`,
  );
}

export async function requireCommit({ db }: Service, project: Project, sha: string): Promise<CommitRow> {
  const commit = await findCommit(db, { projectId: project.id, sha });
  if (!commit) throw noCommit(sha);
  return commit;
}

export interface SizedCommit extends StoredCommit {
  /** Of its evidence, unpacked. */
  size: number;
}

export async function locate({ db }: Service, commit: CommitRow): Promise<SizedCommit> {
  const uploads = await listUploads(db, commit);
  if (uploads.length === 0) throw noCommit(commit.sha);
  return {
    revision: commit.revision,
    blobs: [...new Set(uploads.flatMap(blobsOf))],
    size: uploads.reduce((sum, { size }) => sum + size, 0),
  };
}

/** Asks about a commit, in the lane that suits its size. */
export async function ask<Input, Output>(
  service: Service,
  commit: CommitRow,
  call: ComputeFunction<Input, Output>,
  inputFor: (stored: StoredCommit) => NoInfer<Input>,
): Promise<Output> {
  const stored = await locate(service, commit);
  const input = inputFor(stored);
  const question = digestOf(JSON.stringify([call.name, input]));
  const refusal = service.overLimit.get(question);
  if (refusal) throw refusal;
  const lane = stored.size > LIGHT_BYTES ? "analysing" : "light";
  return service.compute.run(commit.projectId, lane, call, input).catch(async (error: unknown) => {
    if (error instanceof OverLimit) service.overLimit.set(question, error);
    // Lists and badges then read the uploads too, until they are mended.
    if (isDamage(error)) await saveSummary(service.db, commit, null);
    throw error;
  });
}

type Body = Uint8Array<ArrayBuffer>;

export function cachedBody({ bodies }: Service, key: string, make: () => Promise<Body>): Promise<Body> {
  return bodies.forceFetch(key, { context: make });
}

/** One commit whose uploads cannot be analysed must not take a whole list down with it. */
export async function summarise(service: Service, commit: CommitRow): Promise<Summary> {
  const saved = JSON.parse(commit.summary ?? "{}") as Partial<Summary>;
  // One that was saved without all that a summary holds is made again from the commit's uploads.
  return saved.tests ? (saved as Summary) : summariseUploads(service, commit);
}

/** Whatever is saved, so that it sees damage. */
export async function summariseUploads(service: Service, commit: CommitRow): Promise<Summary> {
  try {
    const summary = await ask(service, commit, loadSummary, (stored) => stored);
    await saveSummary(service.db, commit, JSON.stringify(summary));
    return summary;
  } catch (error) {
    if (problemOf(error).status > 500) throw error;
    service.log("error", "analysis-failure", { sha: commit.sha, cause: messageOf(error) });
    const reasons = [
      `The service could not analyse this commit's uploads. ${causeOf(error) ?? "Its log has the cause."}`,
    ];
    return { verdict: "INCONCLUSIVE", reasons, complete: false, totals: null, findings: 0 };
  }
}

/** Only such a commit is a point in a trend, or a baseline that the service picks. */
export function isComparable({ verdict, complete }: Pick<Summary, "verdict" | "complete">): boolean {
  return complete && verdict !== "INCONCLUSIVE";
}

/** A baseline that the user names may be incomplete. */
export async function requireBaseline(service: Service, project: Project, sha: string): Promise<CommitRow> {
  const commit = await requireCommit(service, project, sha);
  if ((await summarise(service, commit)).verdict !== "INCONCLUSIVE") return commit;
  throw new Problem(409, `Commit ${sha} is INCONCLUSIVE, so it is no baseline. Compare with an earlier one.`);
}

/** Summarises commits whose uploads have just stopped coming, so that lists seldom wait. Any other is done when asked for. */
export async function settleCommits(service: Service): Promise<void> {
  const now = Date.now();
  const unsettled = service.db.selectFrom("commits").selectAll().where("summary", "is", null);
  const quiet = await unsettled
    .where((is) => is.between("updatedAt", now - 30_000, now - 2000))
    .limit(50)
    .execute();
  await Promise.all(
    [...groupBy(quiet, ({ projectId }) => projectId).values()].map(async (commits) => {
      for (const commit of commits) if (!service.stopping.signal.aborted) await summarise(service, commit);
    }),
  );
}
