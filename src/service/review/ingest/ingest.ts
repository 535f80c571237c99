import { hasCommit } from "../../../system/git/bare.ts";
import { hashSecret } from "../../secrets.ts";
import type { Service } from "../../service.ts";
import type { CandidateRow } from "../../store/review-tables.ts";
import { findRow, saveRow, selectRows } from "../../store/rows.ts";
import type { Database } from "../../store/tables.ts";
import { move, SERVICE } from "../candidates.ts";
import type { Decision } from "../decide.ts";
import { pollUntil } from "../events.ts";
import { fetchBranch, type Mirror, mirrorOf } from "../repository/mirror.ts";
import { type Repository, repositoryOf } from "../repository/repository.ts";
import { sideBySide } from "../repository/side-by-side.ts";
import type { Change } from "./commit.ts";
import { type Landing, land } from "./land.ts";
import { withLock } from "./lock.ts";

function changeOf({ id, path, target, name, content, base, submittedBy }: CandidateRow, { by }: Decision): Change {
  const trailer = `Proofline-Candidate: ${id}`;
  const trailers = [`Submitted-by: ${submittedBy}`, `Approved-by: ${by}`, trailer];
  const message = `${base ? "Change" : "Add"} the tests of ${name} in ${target}\n\n${trailers.join("\n")}\n`;
  return { path, content, base, message, trailer };
}

async function landOn(
  { db }: Service,
  mirror: Mirror,
  candidateId: string,
  branch: string,
  change: Change,
): Promise<Landing> {
  const key = { candidateId, branch };
  const earlier = await findRow(db, "landings", key);
  if (earlier?.state === "pushed") return earlier;
  const save = (landing: Landing): Promise<void> => saveRow(db, "landings", key, landing);
  const ledger = {
    pending: earlier?.sha ?? null,
    record: (sha: string) => save({ state: "pushing", sha, cause: null }),
  };
  const landing = await land(mirror, branch, change, ledger);
  await save(landing);
  return landing;
}

/** Each branch is tried, whatever became of the others. */
async function ingest(service: Service, mirror: Mirror, candidate: CandidateRow): Promise<void> {
  const decision = JSON.parse(candidate.decision as string) as Decision;
  // A merge needs the file that it replaces. Where that stays out of reach, the merge says so.
  if (candidate.base && !(await hasCommit(mirror.store, candidate.sha)))
    await fetchBranch(mirror, candidate.branch).catch(() => {});
  const told: string[] = [];
  const causes: string[] = [];
  for (const branch of decision.branches) {
    const { state, sha, cause } = await landOn(service, mirror, candidate.id, branch, changeOf(candidate, decision));
    told.push(`${branch}: ${cause ?? (state === "pushed" ? `pushed ${sha}` : "no difference")}`);
    if (cause) causes.push(`${branch}: ${cause}`);
  }
  const event = causes.length > 0 ? "fail" : "ingest";
  const changes = event === "fail" ? { cause: causes.join("\n") } : {};
  // A failure on a branch that the reviewer has since dropped is history, which the audit trail keeps.
  const also = (trx: Database) =>
    trx
      .deleteFrom("landings")
      .where((is) => is.and({ candidateId: candidate.id, state: "failed" }))
      .where("branch", "not in", decision.branches)
      .execute();
  await move(service.db, candidate, { event, actor: SERVICE, detail: told.join("\n"), changes, also });
  service.metrics.ingests.inc({ result: event === "fail" ? "merge-failed" : "ingested" });
}

/** One at a time, in the order of approval. The lock is the remote's, which projects of a monorepo share. */
export function ingestApproved(service: Service, repository: Repository): Promise<void> {
  const { db, settings, stopping } = service;
  const approved = selectRows(db, "candidates", { projectId: repository.projectId, state: "approved" });
  const next = approved.orderBy("updatedAt").orderBy("id").limit(1);
  return withLock(service, `ingest ${hashSecret(repository.url)}`, async (lost) => {
    while (!stopping.signal.aborted && !lost.aborted) {
      const candidate = await next.executeTakeFirst();
      if (!candidate) return;
      await ingest(service, mirrorOf(settings, repository), candidate);
    }
  });
}

/** Until shutdown. */
export async function keepIngesting(service: Service): Promise<void> {
  const { db } = service;
  const ingests = sideBySide(service, "ingest");
  const waiting = db.selectFrom("candidates").select("projectId").where("state", "=", "approved");
  async function startAll(): Promise<void> {
    for (const row of await db.selectFrom("repositories").selectAll().where("projectId", "in", waiting).execute()) {
      ingests.start(row.projectId, () => ingestApproved(service, repositoryOf(row)));
    }
  }
  await pollUntil(service, "approval", { pause: 2000 }, startAll).finally(ingests.ended);
}
