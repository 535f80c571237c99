import type { PartLabel } from "../../../model/combine/attempts.ts";
import { messageOf } from "../../../model/errors.ts";
import { groupBy } from "../../../model/lists.ts";
import { subjectOf } from "../../../system/commit-subject.ts";
import { gitLine } from "../../../system/git/bare.ts";
import { causeOf } from "../../http/problem.ts";
import type { Service } from "../../service.ts";
import type { CommitKey } from "../../store/commits.ts";
import type { JobRow, WatchedCommitRow } from "../../store/review-tables.ts";
import { selectRows, updateRows } from "../../store/rows.ts";
import type { Database } from "../../store/tables.ts";
import { addUpload, listUploads, type PreparedUpload, withdrawUpload } from "../../store/uploads.ts";
import { taskOf } from "../pool/jobs.ts";
import { POOL_SUITE } from "../pool/protocol.ts";
import { prepareShard } from "../pool/results.ts";
import { endedSuite, suiteJobs } from "../pool/suite.ts";
import { type Mirror, mirrorOf } from "../repository/mirror.ts";
import { requireRepository } from "../repository/repository.ts";
import { inTurn, type Start } from "../repository/side-by-side.ts";

/** An earlier run that could not be finished makes way, or its fault would outlive the retry that mended it. */
async function withdrawFailedRun(db: Database, commit: CommitKey, current: string[]): Promise<void> {
  const earlier = (await listUploads(db, commit)).filter(
    ({ id, uploadedBy, parts }) =>
      uploadedBy === POOL_SUITE &&
      !current.includes(id) &&
      (JSON.parse(parts) as PartLabel[]).every(({ suite }) => suite === POOL_SUITE),
  );
  if (earlier.some(({ fault }) => fault)) for (const { id } of earlier) await withdrawUpload(db, commit, id);
}

/** Evidence that cannot be read is published as a fault, or it would keep back every later commit of its branch. */
function prepare({ compute }: Service, job: JobRow): Promise<PreparedUpload> {
  const task = taskOf(job);
  const shard = task.kind === "suite" ? task.shard : null;
  return compute.run(job.projectId, "reading", prepareShard, { job, shard }).catch((error: unknown) => {
    if (!causeOf(error)) throw error;
    const fault = `Its evidence could not be read: ${messageOf(error)}`;
    return compute.run(job.projectId, "reading", prepareShard, { job: { ...job, resultBlob: null, fault }, shard });
  });
}

/** Doing it twice changes nothing, as with any upload. */
async function publish(service: Service, mirror: Mirror, commit: WatchedCommitRow, jobs: JobRow[]): Promise<void> {
  const { projectId, branch, position, sha, committedAt } = commit;
  const current: string[] = [];
  // Another instance may have fetched the commit, and its report is worth more than its subject.
  const message = await gitLine(mirror.store, ["log", "-1", "--format=%s", sha, "--"]).catch(() => "");
  const subject = subjectOf(message);
  for (const job of jobs) {
    const upload = await prepare(service, job);
    await addUpload(service, { projectId, sha, branch, subject, committedAt }, upload, POOL_SUITE);
    current.push(upload.id);
  }
  await withdrawFailedRun(service.db, { projectId, sha }, current);
  const key = { projectId, branch, position };
  await updateRows(service.db, "watchedCommits", key, { published: 1 });
  // A retry may have come in since the jobs were read.
  const now = await suiteJobs(service.db, projectId, sha);
  if (jobs.some(({ endedAt }, at) => endedAt !== now[at]?.endedAt))
    await updateRows(service.db, "watchedCommits", key, { published: 0 });
}

async function publishProject(service: Service, projectId: string): Promise<void> {
  const { db, stopping } = service;
  const repository = await requireRepository(db, projectId);
  const waiting = await selectRows(db, "watchedCommits", { projectId, published: 0 }).orderBy("position").execute();
  for (const commits of groupBy(waiting, ({ branch }) => branch).values()) {
    let behind = false;
    for (const commit of commits) {
      if (stopping.signal.aborted) return;
      const jobs = await endedSuite(service, repository, commit);
      if (jobs && !behind) await publish(service, mirrorOf(service.settings, repository), commit, jobs);
      else behind = true;
    }
  }
}

/** Starts the suite of each new commit, and publishes those that have ended, in the order of their branch. */
export async function publishWatched(service: Service, start: Start = inTurn): Promise<void> {
  const waiting = service.db.selectFrom("watchedCommits").select("projectId").distinct().where("published", "=", 0);
  for (const { projectId } of await waiting.execute()) await start(projectId, () => publishProject(service, projectId));
}
