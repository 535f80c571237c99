import { deleteRows, selectRows } from "./rows.ts";
import type { Store } from "./store.ts";
import { type AnyDatabase, type Database, TABLES } from "./tables.ts";

/** Long enough for a read or a backup that began before the row went. */
export const GARBAGE_GRACE = 6 * 3_600_000;
const BATCH = 500;

export const BLOB_COLUMNS: [table: string, column: string][] = Object.entries(TABLES).flatMap(([table, columns]) =>
  columns.map((column): [string, string] => [table, column]),
);

/**
 * Call it in the transaction that drops the rows. Only blobs noted here are ever removed, so pointing an empty
 * database at a full bucket destroys nothing.
 */
export async function discardBlobs(db: Database, keys: (string | null)[]): Promise<void> {
  const createdAt = Date.now();
  const rows = [...new Set(keys)].flatMap((blob) => (blob ? [{ blob, createdAt }] : []));
  for (let at = 0; at < rows.length; at += BATCH) {
    await db
      .insertInto("garbage")
      .values(rows.slice(at, at + BATCH))
      .onConflict((conflict) => conflict.column("blob").doUpdateSet({ createdAt }))
      .execute();
  }
}

async function isUsed(db: AnyDatabase, blob: string): Promise<boolean> {
  for (const [table, column] of BLOB_COLUMNS) {
    if (await db.selectFrom(table).select(column).where(column, "=", blob).limit(1).executeTakeFirst()) return true;
  }
  return false;
}

/** Gives how many blobs it removed. */
export async function collectGarbage({ db, blobs }: Store, now: number, signal?: AbortSignal): Promise<number> {
  const due = selectRows(db, "garbage")
    .where("createdAt", "<", now - GARBAGE_GRACE)
    .limit(BATCH);
  let removed = 0;
  for (let rows = await due.execute(); rows.length > 0; rows = await due.execute()) {
    for (const { blob, createdAt } of rows) {
      if (signal?.aborted) return removed;
      if (!(await isUsed(db as unknown as AnyDatabase, blob))) {
        await blobs.remove(blob);
        removed++;
      }
      await deleteRows(db, "garbage", { blob, createdAt });
    }
  }
  return removed;
}
