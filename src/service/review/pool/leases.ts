// A running job belongs to whoever holds its lease. Each change here is one conditional update on that.

import type { Caller } from "../../access/caller.ts";
import { Problem } from "../../http/problem.ts";
import { hashSecret, newSecret } from "../../secrets.ts";
import type { Service } from "../../service.ts";
import type { Plan } from "../../store/chunks/plan.ts";
import { saveEvidence } from "../../store/chunks/save.ts";
import type { JobRow } from "../../store/review-tables.ts";
import { selectRows, updateRows } from "../../store/rows.ts";
import type { Database } from "../../store/tables.ts";
import { notify } from "../events.ts";
import { requireRepository } from "../repository/repository.ts";
import { findJob, offerJobs, taskOf } from "./jobs.ts";
import { appendLog, printable } from "./logs.ts";
import { openQueue } from "./open-queue.ts";
import type { Assignment, Claim } from "./protocol.ts";
import { workerKey } from "./workers.ts";

/** A job that takes every worker down with it must end somewhere. */
const MOST_TRIES = 3;

export function leaseLost(): Problem {
  return new Problem(409, "This job is no longer yours: it ended, or went to another worker. Drop it.");
}

function leaseEnd({ settings }: Service): number {
  return Date.now() + settings.leaseSeconds * 1000;
}

/** In a transaction. False where the job's state or lease is no longer what `job` says. */
async function changeIn(trx: Database, job: JobRow, changes: Partial<JobRow>, line: string): Promise<boolean> {
  const isSame = await updateRows(trx, "jobs", { id: job.id, state: job.state, lease: job.lease }, changes);
  if (isSame) await appendLog(trx, job.id, `${line}\n`, "service");
  return isSame;
}

async function change(service: Service, job: JobRow, changes: Partial<JobRow>, line: string): Promise<boolean> {
  const changed = await service.db.transaction().execute((trx) => changeIn(trx, job, changes, line));
  notify(service, `log ${job.id}`);
  return changed;
}

export async function failJob(service: Service, job: JobRow, cause: string): Promise<boolean> {
  const fault = printable(cause);
  const failed = await change(service, job, { state: "failed", lease: null, fault, endedAt: Date.now() }, fault);
  if (failed) service.metrics.jobs.inc({ state: "failed" });
  notify(service, "progress");
  return failed;
}

/** The job ends with the saving of its evidence, or neither happens: a recipe that no job names would never be freed. */
export async function finishJob(service: Service, job: JobRow, evidence: Plan): Promise<void> {
  await saveEvidence(service, evidence, async (trx, resultBlob) => {
    // The lease stays, so that a result sent twice is known for what it is.
    const done = { state: "done", resultBlob, endedAt: Date.now() } as const;
    if (!(await changeIn(trx, job, done, "The evidence is in."))) throw leaseLost();
  });
  service.metrics.jobs.inc({ state: "done" });
  notify(service, `log ${job.id}`);
  notify(service, "progress");
}

async function assign(service: Service, id: string, caller: Caller, claim: Claim): Promise<Assignment | undefined> {
  const { db, settings } = service;
  const job = await findJob(db, id);
  if (job?.state !== "queued") return undefined;
  // The settings may have changed while it waited.
  const { runCandidates, publicPool, folder, capSeconds } = await requireRepository(db, job.projectId);
  if (job.kind === "candidate" && !runCandidates) {
    await failJob(service, job, "Running candidates was turned off for this project before its turn came.");
    return undefined;
  }
  if (caller.projectId === null && !publicPool) {
    await updateRows(db, "jobs", { id }, { publicAt: null });
    return undefined;
  }
  const lease = newSecret("");
  const tries = job.tries + 1;
  const worker = workerKey(caller, claim.id);
  const held = { state: "running", lease: hashSecret(lease), leaseEndsAt: leaseEnd(service), beat: 0 } as const;
  if (!(await change(service, job, { ...held, tries, worker }, `Try ${tries}, on worker ${claim.name}.`)))
    return undefined;
  const named = db.selectFrom("projects").select(["id", "name"]).where("id", "=", job.projectId);
  const project = await named.executeTakeFirstOrThrow();
  return {
    id,
    lease,
    leaseSeconds: settings.leaseSeconds,
    project,
    sha: job.sha,
    folder,
    capSeconds,
    task: taskOf(job),
  };
}

export async function claimJob(service: Service, caller: Caller, claim: Claim): Promise<Assignment | undefined> {
  return (await openQueue(service)).take(caller.projectId, (id) => assign(service, id, caller, claim));
}

/** The job that this lease is for. It is running, or this very lease finished it. */
export async function leasedJob({ db }: Service, caller: Caller, id: string, lease: string): Promise<JobRow> {
  const job = await findJob(db, id);
  if (job?.lease !== hashSecret(lease) || (caller.projectId ?? job.projectId) !== job.projectId) throw leaseLost();
  return job;
}

export async function heartbeat(service: Service, job: JobRow, beat: number, log: string): Promise<void> {
  await service.db.transaction().execute(async (trx) => {
    const before = await trx
      .updateTable("jobs")
      .set({ leaseEndsAt: leaseEnd(service) })
      .where((is) => is.and({ id: job.id, state: "running", lease: job.lease }))
      .returning("beat")
      .executeTakeFirst();
    if (!before) throw leaseLost();
    if (beat <= before.beat) return;
    await updateRows(trx, "jobs", { id: job.id }, { beat });
    await appendLog(trx, job.id, log, "worker");
  });
  await updateRows(service.db, "workers", { id: job.worker ?? "" }, { seenAt: Date.now() });
  notify(service, `log ${job.id}`);
}

async function requeue(service: Service, job: JobRow, tries: number, line: string): Promise<void> {
  const waiting = { state: "queued", lease: null, leaseEndsAt: null, offeredAt: 0, tries } as const;
  if (await change(service, job, waiting, line)) await offerJobs(service, [job]);
}

/** A worker that shuts down gives its job back, and that uses up no try. */
export function releaseJob(service: Service, job: JobRow): Promise<void> {
  return requeue(service, job, job.tries - 1, "The worker is shutting down. The job goes back to the queue.");
}

export async function expireLeases(service: Service, now: number = Date.now()): Promise<void> {
  const running = selectRows(service.db, "jobs", { state: "running" });
  for (const job of await running.where("leaseEndsAt", "<", now).execute()) {
    service.log("info", "lease-expired", { job: job.id, tries: job.tries });
    if (job.tries < MOST_TRIES)
      await requeue(service, job, job.tries, "The worker fell silent. The job goes to another.");
    else
      await failJob(service, job, `Its worker fell silent ${MOST_TRIES} times. See whether the job exhausts memory.`);
  }
}
