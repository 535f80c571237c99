// The pool's run of a commit's whole suite. One run serves every watched branch and every candidate on that commit.

import { hashSecret } from "../../secrets.ts";
import type { Service } from "../../service.ts";
import type { JobRow } from "../../store/review-tables.ts";
import { insertNewRows, insertRows, selectRows, updateRows } from "../../store/rows.ts";
import type { Database } from "../../store/tables.ts";
import type { Repository } from "../repository/repository.ts";
import { deleteJobs, isOpen, newJob, offerJobs, placementIn } from "./jobs.ts";
import { appendLog } from "./logs.ts";

const MOST_SHARDS = 8;

export function suiteJobs(db: Database, projectId: string, sha: string): Promise<JobRow[]> {
  return selectRows(db, "jobs", { projectId, sha, kind: "suite" }).orderBy("task").execute();
}

async function startSuite(service: Service, repository: Repository, branch: string, sha: string): Promise<void> {
  const { projectId } = repository;
  const { publicAt, slots } = await placementIn(service.db, repository);
  const count = Math.max(1, Math.min(slots, MOST_SHARDS));
  const jobs = Array.from({ length: count }, (_, at) => {
    const id = hashSecret(`${projectId} ${sha} ${at}`).slice(0, 24);
    const shard = count > 1 ? { index: at + 1, count } : null;
    return newJob({ id, projectId, branch, sha, publicAt }, { kind: "suite", shard });
  });
  const started = await service.db.transaction().execute(async (trx) => {
    // Of two instances, the one that inserts the first shard decides how many there are.
    const isFirst = await insertNewRows(trx, "jobs", ...jobs.slice(0, 1));
    if (isFirst) await insertRows(trx, "jobs", ...jobs.slice(1));
    return isFirst;
  });
  if (started) await offerJobs(service, jobs);
}

/** Its jobs, once all have ended. Until then undefined, and it is started where it was not. */
export async function endedSuite(
  service: Service,
  repository: Repository,
  { branch, sha }: { branch: string; sha: string },
): Promise<JobRow[] | undefined> {
  const jobs = await suiteJobs(service.db, repository.projectId, sha);
  if (jobs.length === 0) await startSuite(service, repository, branch, sha);
  return jobs.length === 0 || jobs.some(isOpen) ? undefined : jobs;
}

/**
 * Queues again each shard of the commit's suite that gave no evidence. A watched commit is published anew once they
 * end. Doing it twice queues nothing twice.
 */
export async function retrySuite(service: Service, { projectId, sha }: JobRow, actor: string): Promise<void> {
  const retried = await service.db.transaction().execute(async (trx) => {
    const jobs: JobRow[] = [];
    const waiting = { state: "queued", tries: 0, fault: null, endedAt: null, leaseEndsAt: null, offeredAt: 0 } as const;
    for (const job of await suiteJobs(trx, projectId, sha)) {
      if (!(await updateRows(trx, "jobs", { id: job.id, state: "failed" }, waiting))) continue;
      await appendLog(trx, job.id, `Queued again by ${actor}.\n`, "service");
      jobs.push(job);
    }
    if (jobs.length > 0) await updateRows(trx, "watchedCommits", { projectId, sha }, { published: 0 });
    return jobs;
  });
  await offerJobs(service, retried);
}

/** In a transaction. A run that gave no evidence is forgotten, so that it starts anew, and is published anew if watched. */
export async function forgetFailedSuite(trx: Database, projectId: string, sha: string): Promise<void> {
  const jobs = await suiteJobs(trx, projectId, sha);
  if (jobs.some(isOpen) || jobs.every(({ state }) => state === "done")) return;
  await deleteJobs(trx, jobs);
  await updateRows(trx, "watchedCommits", { projectId, sha }, { published: 0 });
}
