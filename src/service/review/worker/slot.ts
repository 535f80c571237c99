import { mkdirSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../../model/errors.ts";
import type { Client } from "../../client/client.ts";
import { newId } from "../../secrets.ts";
import type { Assignment } from "../pool/protocol.ts";
import type { Folders } from "./environment.ts";
import type { Order } from "./job/order.ts";
import { holdLease, type Lease } from "./lease.ts";
import { ensureSource } from "./source.ts";
import { type Confinement, JOB_FILES, readFromJob, runStep } from "./step.ts";

export interface Slot extends Confinement {
  client: Client;
  /** This slot's alone, so nothing in it needs a lock. */
  folder: string;
  /** By project, the commit and folder that its cache is ready for. */
  installed: Map<string, string>;
  /** Aborted when the worker shuts down. */
  stopping: AbortSignal;
}

async function evidenceFor(slot: Slot, job: Assignment, lease: Lease, folders: Folders): Promise<Buffer> {
  const { sha, folder, capSeconds, task, project } = job;
  const signal = AbortSignal.any([slot.stopping, lease.lost]);
  const options = { sandbox: slot.sandbox, installEnv: slot.installEnv, folders, capSeconds, signal, log: lease.log };
  for (const made of ["tmp", "home"]) mkdirSync(join(folders.job, made), { recursive: true });
  mkdirSync(join(folders.cache, "home"), { recursive: true });
  writeFileSync(join(folders.job, JOB_FILES.order), JSON.stringify({ sha, folder, capSeconds, task } satisfies Order));

  await ensureSource(folders.store, sha, (have) => lease.call("GET", "/source", { query: { have }, signal }));
  const ready = `${sha} ${folder}`;
  if (slot.installed.get(project.id) !== ready) {
    slot.installed.delete(project.id);
    await runStep("install", options);
    slot.installed.set(project.id, ready);
  }
  await runStep("test", options);
  const evidence = await readFromJob(folders, JOB_FILES.evidence);
  if (!evidence) throw new Error("The job left no evidence. A sandbox must let it write to $PROOFLINE_JOB_DIR.");
  return evidence;
}

/** Does one job and answers for it. Gives a few words on how it ended. */
export async function doJob(slot: Slot, job: Assignment): Promise<string> {
  const home = join(slot.folder, job.project.id);
  const folders = {
    cache: join(home, "cache"),
    store: join(home, "store"),
    job: join(slot.folder, "jobs", newId().slice(0, 6)),
  };
  const lease = holdLease(slot.client, job);
  try {
    const evidence = await evidenceFor(slot, job, lease, folders);
    await lease.flush();
    await lease.call("PUT", "/evidence", { body: evidence });
    return "done";
  } catch (error) {
    if (lease.lost.aborted) return "dropped, as it is no longer this worker's";
    await lease.flush();
    if (slot.stopping.aborted) {
      await lease.call("DELETE", "/lease", { tries: 1 });
      return "given back";
    }
    await lease.call("PUT", "/fault", { body: { cause: messageOf(error).slice(0, 4000) } });
    return `failed: ${messageOf(error)}`;
  } finally {
    lease.close();
    await rm(folders.job, { recursive: true, force: true, maxRetries: 3 });
  }
}
