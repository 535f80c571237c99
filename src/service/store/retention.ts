import { sweepChunks } from "./chunks/sweep.ts";
import { deleteCommit, newestOn } from "./commits.ts";
import { collectGarbage } from "./garbage.ts";
import { listProjects } from "./projects.ts";
import { selectRows } from "./rows.ts";
import { closeShare } from "./shares.ts";
import type { Store } from "./store.ts";
import type { Database, Project } from "./tables.ts";

export const DAY = 86_400_000;

/** The default branch's newest commit stays however old it is, so that a quiet project keeps its badge. */
async function expireCommits(db: Database, project: Project, before: number, signal?: AbortSignal): Promise<number> {
  const newest = await newestOn(db, project.id, project.defaultBranch);
  const old = await db
    .selectFrom("commits")
    .select(["projectId", "sha"])
    .where("projectId", "=", project.id)
    .where("updatedAt", "<", before)
    .where("sha", "!=", newest?.sha ?? "")
    .execute();
  let expired = 0;
  for (const key of old) {
    if (signal?.aborted) break;
    await db.transaction().execute(async (trx) => {
      // Locks the row, and finds none where an upload came in meanwhile.
      const lock = trx
        .updateTable("commits")
        .set({ summary: null })
        .where((is) => is.and(key));
      if (!(await lock.where("updatedAt", "<", before).executeTakeFirst()).numUpdatedRows) return;
      await deleteCommit(trx, key);
      expired++;
    });
  }
  return expired;
}

/** Deletes what has outlived its time. Any number of instances may do so at once. */
export async function applyRetention(
  store: Store,
  defaultDays: number,
  now: number,
  signal?: AbortSignal,
): Promise<{ commits: number; shares: number; blobs: number }> {
  const { db } = store;
  let commits = 0;
  for (const project of await listProjects(db)) {
    const days = project.retentionDays ?? defaultDays;
    if (days > 0) commits += await expireCommits(db, project, now - days * DAY, signal);
  }
  const open = selectRows(db, "shares").where("pageBlob", "is not", null);
  const shares = await open.where("expiresAt", "<=", now).execute();
  for (const share of shares) await closeShare(db, share, null);
  await db.deleteFrom("sessions").where("expiresAt", "<=", now).execute();
  await sweepChunks(store, signal);
  return { commits, shares: shares.length, blobs: await collectGarbage(store, now, signal) };
}
