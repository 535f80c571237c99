import { sql } from "kysely";
import { discardBlobs } from "./garbage.ts";
import { deleteRows, findRow, updateRows } from "./rows.ts";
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

/** The keys and times of the commits that match, as `listed`. Each single filter has an index in the history's order. */
function matching(db: Database, projectId: string, { branch, head, pullRequest }: CommitFilter) {
  const commits = db.selectFrom("commits as listed").where((is) => is.and({ projectId, head, pullRequest }));
  if (!branch) return commits;
  const onBranch = db.selectFrom("branchCommits as listed").where((is) => is.and({ projectId, branch }));
  if (head === undefined && pullRequest === undefined) return onBranch as unknown as typeof commits;
  return commits.where("sha", "in", onBranch.select("sha"));
}

/**
 * Newest first, by the commit's own time where the uploader gave it, so re-running an old commit moves nothing. It reads
 * no further than the window.
 */
export function listCommits(
  db: Database,
  projectId: string,
  filter: CommitFilter,
  { limit, offset }: Window,
): Promise<CommitRow[]> {
  const order = sql`listed."committedAt" desc, listed."createdAt" desc, listed.sha`;
  const keys = matching(db, projectId, filter).select(["projectId", "sha", "committedAt", "createdAt"]);
  return db
    .selectFrom(keys.orderBy(order).limit(limit).offset(offset).as("listed"))
    .innerJoin("commits as c", (join) =>
      join.onRef("c.projectId", "=", "listed.projectId").onRef("c.sha", "=", "listed.sha"),
    )
    .selectAll("c")
    .orderBy(order)
    .execute();
}

/** It reads an index's entry for each, so what only shows a page does without. */
export async function countCommits(db: Database, projectId: string, filter: CommitFilter): Promise<number> {
  const count = matching(db, projectId, filter).select(({ fn }) => fn.countAll<number>().as("total"));
  return (await count.executeTakeFirstOrThrow()).total;
}

/** Of the project, where no branch is given. */
export async function newestOn(db: Database, projectId: string, branch?: string): Promise<CommitRow | undefined> {
  return (await listCommits(db, projectId, { branch }, { limit: 1, offset: 0 }))[0];
}

/** Those with the newest commits first. It steps from name to name, as `group by` would read every commit of each. */
export async function listBranches(db: Database, projectId: string): Promise<string[]> {
  const ours = sql`from "branchCommits" where "projectId" = ${projectId}`;
  const { rows } = await sql<{ name: string }>`
    with recursive names (name) as (
      select min(branch) ${ours}
      union all
      select (select min(branch) ${ours} and branch > name) from names where name is not null)
    select name from names where name is not null
    order by (select max("committedAt") ${ours} and branch = name) desc, name`.execute(db);
  return rows.map(({ name }) => name);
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
