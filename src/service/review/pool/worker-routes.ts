// The routes that a worker calls. They are all that it knows of the service.

import { z } from "zod";
import type { Caller } from "../../access/caller.ts";
import { OverLimit } from "../../compute/process.ts";
import type { App } from "../../http/context.ts";
import { idField, shaField } from "../../http/fields.ts";
import { readBody } from "../../http/input.ts";
import { Problem } from "../../http/problem.ts";
import { serviceRoute } from "../../http/route.ts";
import type { Service } from "../../service.ts";
import type { JobRow } from "../../store/review-tables.ts";
import { pollUntil } from "../events.ts";
import { ensureCommit, mirrorOf, packCommit } from "../repository/mirror.ts";
import { requireRepository } from "../repository/repository.ts";
import { taskOf } from "./jobs.ts";
import { claimJob, failJob, finishJob, heartbeat, leasedJob, leaseLost, releaseJob } from "./leases.ts";
import { assignmentSchema, claimSchema, MOST_LOG_AT_ONCE } from "./protocol.ts";
import { checkResult } from "./results.ts";
import { noteWorker } from "./workers.ts";

const leased = {
  needs: "worker",
  params: z.object({ id: idField }),
  query: z.object({ lease: idField }),
} as const;

interface Leased {
  service: Service;
  caller: Caller | undefined;
  params: { id: string };
  query: { lease: string };
}

async function runningJob({ service, caller, params, query }: Leased): Promise<JobRow> {
  const job = await leasedJob(service, caller as Caller, params.id, query.lease);
  if (job.state !== "running") throw leaseLost();
  return job;
}

async function takeResult(service: Service, job: JobRow, bytes: Uint8Array): Promise<void> {
  const { projectId } = job;
  const result = await service.compute
    .run(projectId, "reading", checkResult, { projectId, bytes, task: taskOf(job) })
    .catch((error: unknown) => {
      throw error instanceof OverLimit ? new Problem(422, `Reading the worker's evidence ${error.message}`) : error;
    });
  if ("fault" in result) throw new Problem(422, result.fault);
  await finishJob(service, job, result);
}

export function workerRoutes(app: App): void {
  serviceRoute(
    app,
    {
      method: "post",
      path: "/pool/claims",
      summary: "Take the next job of the token's pool. 204 where none came in time",
      needs: "worker",
      body: claimSchema,
      returns: assignmentSchema,
    },
    async ({ c, service, caller, body }) => {
      await noteWorker(service.db, caller as Caller, body);
      const waiting = { seconds: body.wait, signal: c.req.raw.signal };
      return pollUntil(service, "queue", waiting, () => claimJob(service, caller as Caller, body));
    },
  );

  serviceRoute(
    app,
    {
      ...leased,
      method: "get",
      path: "/pool/jobs/{id}/source",
      summary: "The job's commit as a git pack, less what commit `have` holds",
      query: leased.query.extend({ have: shaField.optional() }),
      gives: "application/x-git-packed-objects",
    },
    async (input) => {
      const { c, service, query } = input;
      const job = await runningJob(input);
      const mirror = mirrorOf(service.settings, await requireRepository(service.db, job.projectId));
      await ensureCommit(mirror, job);
      const pack = (await packCommit(mirror, job.sha, query.have)) as Uint8Array<ArrayBuffer>;
      return c.body(pack, 200, { "content-type": "application/x-git-packed-objects" });
    },
  );

  serviceRoute(
    app,
    {
      ...leased,
      method: "post",
      path: "/pool/jobs/{id}/heartbeats",
      summary: "Keep the lease, and add to the log",
      body: z.object({ beat: z.int().min(1), log: z.string().max(MOST_LOG_AT_ONCE).default("") }),
    },
    async (input) => heartbeat(input.service, await runningJob(input), input.body.beat, input.body.log),
  );

  serviceRoute(
    app,
    {
      ...leased,
      method: "put",
      path: "/pool/jobs/{id}/evidence",
      summary: "End the job with its evidence, whether or not the tests passed",
      takes: "application/gzip",
    },
    async ({ c, service, caller, params, query }) => {
      const job = await leasedJob(service, caller as Caller, params.id, query.lease);
      if (job.state === "running") await takeResult(service, job, await readBody(c, service.settings.maxUploadBytes));
    },
  );

  serviceRoute(
    app,
    {
      ...leased,
      method: "put",
      path: "/pool/jobs/{id}/fault",
      summary: "End the job with the reason why there is no evidence",
      body: z.object({ cause: z.string().min(1).max(4000) }),
    },
    async (input) => {
      if (!(await failJob(input.service, await runningJob(input), input.body.cause))) throw leaseLost();
    },
  );

  serviceRoute(
    app,
    { ...leased, method: "delete", path: "/pool/jobs/{id}/lease", summary: "Give the job back" },
    async (input) => releaseJob(input.service, await runningJob(input)),
  );
}
