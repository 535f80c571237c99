// What readers see of a project's jobs.

import { z } from "zod";
import { authorize } from "../../access/authorize.ts";
import type { App } from "../../http/context.ts";
import { countField, idField, isoTime, timeField } from "../../http/fields.ts";
import { valid } from "../../http/input.ts";
import { page, short, timeText } from "../../http/layout.ts";
import { type Page, pageOf, pageSchema, pagingSchema } from "../../http/paging.ts";
import { Problem } from "../../http/problem.ts";
import { projectRoute } from "../../http/route.ts";
import type { Window } from "../../store/commits.ts";
import { JOB_STATES, type JobRow } from "../../store/review-tables.ts";
import type { Database, Project } from "../../store/tables.ts";
import { pollUntil } from "../events.ts";
import { findJob, isOpen, taskOf } from "./jobs.ts";
import { readLog } from "./logs.ts";
import { presentWorkers } from "./workers.ts";

const jobSchema = z
  .object({
    id: z.string(),
    kind: z.enum(["suite", "candidate"]),
    subject: z.string().describe("The candidate's path, or the shard."),
    branch: z.string(),
    sha: z.string(),
    state: z.enum(JOB_STATES).describe("`done` has evidence, whether or not the tests passed."),
    tries: z.int(),
    fault: z.string().nullable(),
    createdAt: timeField,
    endedAt: timeField.nullable(),
  })
  .meta({ id: "Job" });
type JobView = z.infer<typeof jobSchema>;

const LOOKS: Record<JobRow["state"], string> = {
  queued: "",
  running: "warn",
  done: "good",
  failed: "lost",
  cancelled: "",
};

function jobView(job: JobRow): JobView {
  const task = taskOf(job);
  const suite = task.kind === "suite" && task.shard ? `Suite, shard ${task.shard.index}/${task.shard.count}` : "Suite";
  const subject = task.kind === "candidate" ? task.path : suite;
  // The schema drops the columns that readers may not see.
  return jobSchema.parse({ ...job, subject, createdAt: isoTime(job.createdAt), endedAt: isoTime(job.endedAt) });
}

function jobLine(job: JobView): object {
  return { ...job, short: short(job.sha), time: timeText(job.createdAt), look: LOOKS[job.state] };
}

async function listJobs(db: Database, project: Project, window: Window): Promise<Page<JobView>> {
  const all = db.selectFrom("jobs").where("projectId", "=", project.id);
  const { total } = await all.select(({ fn }) => fn.countAll<number>().as("total")).executeTakeFirstOrThrow();
  const newest = all.selectAll().orderBy("createdAt", "desc").orderBy("id");
  return pageOf((await newest.limit(window.limit).offset(window.offset).execute()).map(jobView), total, window);
}

async function requireJob(db: Database, project: Project, id: string): Promise<JobRow> {
  const job = await findJob(db, id);
  if (job?.projectId !== project.id) throw new Problem(404, "This project has no such job. Old jobs are deleted.");
  return job;
}

/** For the partial `service/review/log`. */
export async function logPanel(db: Database, project: Project, job: JobRow): Promise<object> {
  const { text, next } = await readLog(db, job.id);
  const more = isOpen(job) || next < job.logEntries;
  return {
    ...jobLine(jobView(job)),
    text,
    next,
    follow: more && `/api/v1/projects/${project.name}/jobs/${job.id}/log`,
  };
}

export function jobRoutes(app: App): void {
  const list = {
    method: "get",
    path: "/jobs",
    summary: "List the pool's jobs, newest first",
    needs: "review",
  } as const;
  projectRoute(app, { ...list, query: pagingSchema, returns: pageSchema(jobSchema) }, ({ service, project, query }) =>
    listJobs(service.db, project, query),
  );

  projectRoute(
    app,
    {
      method: "get",
      path: "/jobs/{id}/log",
      summary: "Read a job's log. To follow it, ask again with `from` set to `next`, until `ended`",
      needs: "review",
      params: z.object({ id: idField }),
      query: z.object({ from: countField(0).default(0), wait: countField(0, 30).default(0) }),
      returns: z.object({ text: z.string(), next: z.int(), ended: z.boolean() }),
    },
    async ({ c, service, project, params, query }) => {
      const waiting = { seconds: query.wait, signal: c.req.raw.signal };
      const news = await pollUntil(service, `log ${params.id}`, waiting, async () => {
        const job = await requireJob(service.db, project, params.id);
        const { text, next } = await readLog(service.db, job.id, query.from);
        const ended = !isOpen(job) && next >= job.logEntries;
        return text || ended ? { text, next, ended } : undefined;
      });
      return news ?? { text: "", next: query.from, ended: false };
    },
  );

  app.get("/p/:project/pool", async (c) => {
    const project = await authorize(c, "review");
    const { db } = c.get("service");
    const { items, next } = await listJobs(db, project, valid(pagingSchema, c.req.query(), "query"));
    const workers = await presentWorkers(db, project.id);
    return page(c, "review/pool", { title: "Pool", project, tab: "Pool" }, { jobs: items.map(jobLine), next, workers });
  });

  app.get("/p/:project/pool/:id", async (c) => {
    const project = await authorize(c, "review");
    const { db } = c.get("service");
    const job = await requireJob(db, project, valid(idField, c.req.param("id"), "path"));
    const frame = { title: jobView(job).subject, project, tab: "Pool", assets: ["review.css", "review.js"] };
    return page(c, "review/job", frame, { job: await logPanel(db, project, job) });
  });
}
