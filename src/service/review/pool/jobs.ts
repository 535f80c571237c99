import type { Service } from "../../service.ts";
import { discardBlobs } from "../../store/garbage.ts";
import type { JobRow } from "../../store/review-tables.ts";
import { deleteRows, findRow, updateRows } from "../../store/rows.ts";
import type { Database } from "../../store/tables.ts";
import { notify } from "../events.ts";
import type { Repository } from "../repository/repository.ts";
import { appendLog } from "./logs.ts";
import { openQueue } from "./open-queue.ts";
import type { Task } from "./protocol.ts";
import type { Offer } from "./queue.ts";
import { presentWorkers } from "./workers.ts";

/** How long a job is kept for the project's own workers before the public pool may take it. */
const OWN_POOL_FIRST = 30_000;

export interface Placement {
  publicAt: number | null;
  /** Of the pool that is preferred. */
  slots: number;
}

export async function placementIn(db: Database, { projectId, publicPool }: Repository): Promise<Placement> {
  const present = await presentWorkers(db, projectId);
  const own = present.filter((worker) => worker.projectId !== null);
  const preferred = own.length > 0 || !publicPool ? own : present;
  return {
    publicAt: publicPool ? Date.now() + (own.length > 0 ? OWN_POOL_FIRST : 0) : null,
    slots: preferred.reduce((sum, { slots }) => sum + slots, 0),
  };
}

export function newJob(given: Pick<JobRow, "id" | "projectId" | "branch" | "sha" | "publicAt">, task: Task): JobRow {
  return {
    ...given,
    kind: task.kind,
    task: JSON.stringify(task),
    state: "queued",
    tries: 0,
    worker: null,
    lease: null,
    leaseEndsAt: null,
    beat: 0,
    logEntries: 0,
    logSize: 0,
    resultBlob: null,
    fault: null,
    offeredAt: 0,
    createdAt: Date.now(),
    endedAt: null,
  };
}

export function taskOf({ task }: Pick<JobRow, "task">): Task {
  return JSON.parse(task) as Task;
}

export function isOpen({ state }: Pick<JobRow, "state">): boolean {
  return state === "queued" || state === "running";
}

export function findJob(db: Database, id: string): Promise<JobRow | undefined> {
  return findRow(db, "jobs", { id });
}

/** After their rows are stored. Where this is never reached, the upkeep offers them. */
export async function offerJobs(service: Service, jobs: Offer[]): Promise<void> {
  for (const job of jobs) {
    await (await openQueue(service)).offer(job);
    await updateRows(service.db, "jobs", { id: job.id }, { offeredAt: Date.now() });
  }
  if (jobs.length > 0) notify(service, "queue");
}

/** In a transaction. Its worker finds out at the next heartbeat, and stops. */
export async function cancelJob(trx: Database, id: string, why: string): Promise<void> {
  const { numUpdatedRows } = await trx
    .updateTable("jobs")
    .set({ state: "cancelled", lease: null, endedAt: Date.now() })
    .where("id", "=", id)
    .where("state", "in", ["queued", "running"])
    .executeTakeFirst();
  if (numUpdatedRows > 0) await appendLog(trx, id, `Cancelled: ${why}\n`, "service");
}

/** In a transaction. */
export async function deleteJobs(trx: Database, jobs: JobRow[]): Promise<void> {
  for (const { id } of jobs) {
    for (const { resultBlob } of await deleteRows(trx, "jobs", { id })) await discardBlobs(trx, [resultBlob]);
  }
}
