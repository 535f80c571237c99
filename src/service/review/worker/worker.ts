import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, UsageError } from "../../../model/errors.ts";
import type { Client } from "../../client/client.ts";
import { newId } from "../../secrets.ts";
import { type Assignment, assignmentSchema, type Claim } from "../pool/protocol.ts";
import { doJob, type Slot } from "./slot.ts";
import type { Confinement } from "./step.ts";

const WAIT_SECONDS = 20;
const PAUSE_AFTER_FAULT = 2000;

export interface WorkerOptions extends Confinement {
  client: Client;
  name: string;
  slots: number;
  /** Without it, sources and dependencies are kept in a temporary folder until the worker stops. */
  cache?: string;
  /** Running jobs are then stopped and given back. */
  stopping: AbortSignal;
  say(line: string): void;
}

async function nextJob({ client, stopping }: Slot, claim: Claim): Promise<Assignment | undefined> {
  const signal = AbortSignal.any([stopping, AbortSignal.timeout(3 * WAIT_SECONDS * 1000)]);
  const answer = await client.json("POST", "/pool/claims", { body: claim, tries: 1, signal });
  if (answer === undefined) return undefined;
  const job = assignmentSchema.safeParse(answer);
  if (job.success) return job.data;
  throw new UsageError(
    "The service sent a job that this worker cannot read. Run the same version of Proofline on both.",
  );
}

/** Waits out a service that is down. A refusal, as of a revoked token, ends it. */
async function fillSlot(slot: Slot, claim: Claim, say: WorkerOptions["say"]): Promise<void> {
  const { stopping } = slot;
  let lastFault = "";
  while (!stopping.aborted) {
    try {
      const job = await nextJob(slot, claim);
      lastFault = "";
      if (!job) continue;
      say(`Job ${job.id} (${job.task.kind} of ${job.project.name}) started`);
      say(`Job ${job.id} ${await doJob(slot, job).catch((error) => `could not be answered for: ${messageOf(error)}`)}`);
    } catch (error) {
      if (stopping.aborted) return;
      if (error instanceof UsageError) throw error;
      if (messageOf(error) !== lastFault) say(`${messageOf(error)} Still trying.`);
      lastFault = messageOf(error);
      await sleep(PAUSE_AFTER_FAULT, undefined, { signal: stopping }).catch(() => {});
    }
  }
}

function cacheFolder(cache: string | undefined): string {
  try {
    if (cache) mkdirSync(cache, { recursive: true, mode: 0o700 });
    return realpathSync.native(cache ?? mkdtempSync(join(tmpdir(), "proofline-worker-")));
  } catch (error) {
    throw new UsageError(`The cache folder cannot be made: ${messageOf(error)}. Give --cache another.`);
  }
}

/** Resolves once `stopping` is aborted and every slot is empty. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const { client, name, slots, cache, sandbox, installEnv, say } = options;
  const home = cacheFolder(cache);
  const claim = { id: newId(), name, slots, wait: WAIT_SECONDS };
  const refused = new AbortController();
  const stopping = AbortSignal.any([options.stopping, refused.signal]);
  await Promise.all(
    Array.from({ length: slots }, (_, at) => {
      const folder = join(home, `slot-${at + 1}`);
      // What a worker that was killed left behind.
      rmSync(join(folder, "jobs"), { recursive: true, force: true });
      const slot = { client, folder, sandbox, installEnv, stopping, installed: new Map() };
      return fillSlot(slot, claim, say).catch((error: unknown) => refused.abort(error));
    }),
  );
  if (!cache) rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  refused.signal.throwIfAborted();
}
