import { discardBlobs } from "./garbage.ts";
import { deleteRows, findRow, selectRows, updateRows } from "./rows.ts";
import { sharedRead } from "./shared-read.ts";
import type { CommitRow, Database } from "./tables.ts";

export type CommitKey = Pick<CommitRow, "projectId" | "sha">;

export interface Window {
  limit: number;
  offset: number;
}

export interface CommitFilter {
  branch?: string;
  head?: string;
  pullRequest?: number;
}

/** Only the key's two columns, whatever else the object holds. */
export function keyOf({ projectId, sha }: CommitKey): CommitKey {
  return { projectId, sha };
}

const commitRow = sharedRead((db, projectId: string, sha: string) => findRow(db, "commits", { projectId, sha }));

export function findCommit(db: Database, { projectId, sha }: CommitKey): Promise<CommitRow | undefined> {
  return commitRow(db, projectId, sha);
}

/** Newest first, by the commit's own time where the uploader gave it, so re-running an old commit moves nothing. */
export async function listCommits(
  db: Database,
  projectId: string,
  { branch, head, pullRequest }: CommitFilter,
  { limit, offset }: Window,
): Promise<{ rows: CommitRow[]; total: number }> {
  let query = db.selectFrom("commits").where((is) => is.and({ projectId, head, pullRequest }));
  if (branch)
    query = query.where(
      "sha",
      "in",
      selectRows(db, "branchCommits", { projectId, branch }).clearSelect().select("sha"),
    );
  const { total } = await query.select(({ fn }) => fn.countAll<number>().as("total")).executeTakeFirstOrThrow();
  const ordered = query.selectAll().orderBy("committedAt", "desc").orderBy("createdAt", "desc").orderBy("sha");
  return { rows: await ordered.limit(limit).offset(offset).execute(), total };
}

/** Those with the newest commits first. */
export async function listBranches(
  db: Database,
  projectId: string,
  { limit, offset }: Window,
): Promise<{ rows: { name: string; commits: number }[]; total: number }> {
  const query = db.selectFrom("branchCommits as b").where("b.projectId", "=", projectId);
  const { total } = await query
    .select(({ fn }) => fn.count<number>("branch").distinct().as("total"))
    .executeTakeFirstOrThrow();
  const rows = await query
    .innerJoin("commits as c", (join) => join.onRef("c.projectId", "=", "b.projectId").onRef("c.sha", "=", "b.sha"))
    .select(({ fn }) => ["branch as name", fn.countAll<number>().as("commits")])
    .groupBy("branch")
    .orderBy(({ fn }) => fn.max("committedAt"), "desc")
    .orderBy("branch")
    .limit(limit)
    .offset(offset)
    .execute();
  return { rows, total };
}

/** Does nothing where an upload arrived since `commit` was read. */
export async function saveSummary(db: Database, commit: CommitRow, summary: string | null): Promise<void> {
  await updateRows(db, "commits", { ...keyOf(commit), revision: commit.revision }, { summary });
}

/** In a transaction. */
export async function deleteCommit(trx: Database, commit: CommitKey): Promise<void> {
  const key = keyOf(commit);
  const uploads = await deleteRows(trx, "uploads", key);
  const blobs = uploads.flatMap(({ factsBlob, sourcesBlob }) => [factsBlob, sourcesBlob]);
  await discardBlobs(trx, blobs);
  await deleteRows(trx, "commits", key);
}
