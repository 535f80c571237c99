// What a worker sends back, in a compute process.
import { decodeEvidence } from "../../../formats/evidence-file.ts";
import { UsageError } from "../../../model/errors.ts";
import type { Part } from "../../../model/evidence.ts";
import type { Shard } from "../../../model/primitives.ts";
import { evidenceOf, sealPart } from "../../../model/union.ts";
import type { Loader, StoredCommit } from "../../compute/loader.ts";
import { prepareEvidence, prepareFault } from "../../compute/prepare.ts";
import type { Plan } from "../../store/chunks/plan.ts";
import type { JobRow } from "../../store/review-tables.ts";
import type { PreparedUpload } from "../../store/uploads.ts";
import { POOL_SUITE, type Task } from "./protocol.ts";

/** Evidence that is fit to store. Which shard it is, is the service's to say. */
export async function checkResult(
  { projectId, bytes, task }: { projectId: string; bytes: Uint8Array; task: Task },
  loader: Loader,
): Promise<Plan | { fault: string }> {
  try {
    const { parts, sources } = decodeEvidence(bytes, "The worker's evidence");
    if (parts.length === 0) return { fault: "The worker's evidence is empty." };
    const placed = (part: Part): Part =>
      sealPart(task.kind === "suite" ? { ...part, suite: POOL_SUITE, shard: task.shard, attempt: 1 } : part);
    return await loader.plan(evidenceOf(parts.map(placed), sources), { projectId });
  } catch (error) {
    if (error instanceof UsageError) return { fault: error.message };
    throw error;
  }
}

/** Where the evidence of these jobs is, for a `Loader`. */
export function resultsOf(jobs: Pick<JobRow, "resultBlob">[]): StoredCommit {
  const blobs = jobs.flatMap(({ resultBlob }) => resultBlob ?? []);
  return { revision: `jobs ${blobs.join()}`, blobs };
}

/** A shard with no evidence is published as a fault, so that its commit is INCONCLUSIVE and says why. */
export async function prepareShard(
  { job, shard }: { job: Pick<JobRow, "projectId" | "sha" | "resultBlob" | "fault">; shard: Shard | null },
  loader: Loader,
): Promise<PreparedUpload> {
  const commit = { projectId: job.projectId, sha: job.sha };
  if (job.resultBlob) return prepareEvidence(await loader.evidence(resultsOf([job])), commit, loader);
  const labels = { suite: POOL_SUITE, shard: shard ?? undefined };
  return prepareFault(
    { commit, message: `The pool could not run it; its job has Retry on the Pool page. ${job.fault}`, labels },
    loader,
  );
}
