import { newId } from "../secrets.ts";
import { inBatches, ROWS_AT_ONCE } from "./batches.ts";
import { deleteRows, findRow, saveRow, selectRows } from "./rows.ts";
import type { Store } from "./store.ts";
import { type AnyDatabase, type Database, TABLES } from "./tables.ts";

/** Long enough for a read or a backup that began before the row went. */
export const GARBAGE_GRACE = 6 * 3_600_000;

export const BLOB_COLUMNS: [table: string, column: string][] = Object.entries(TABLES).flatMap(([table, columns]) =>
  columns.map((column): [string, string] => [table, column]),
);

/**
 * Has these blobs removed after the grace, unless a row names them then. Only blobs noted here are ever removed, so
 * pointing an empty database at a full bucket destroys nothing.
 */
export async function noteGarbage(db: Database, keys: (string | null)[]): Promise<void> {
  const createdAt = Date.now();
  for await (const some of inBatches([...new Set(keys)].filter((key) => key !== null).sort())) {
    await db
      .insertInto("garbage")
      .values(some.map((blob) => ({ blob, createdAt })))
      .onConflict((conflict) => conflict.column("blob").doUpdateSet({ createdAt }))
      .execute();
  }
}

/** Call it in the transaction that drops the rows. A recipe among them lets go of its chunks. */
export async function discardBlobs(db: Database, keys: (string | null)[]): Promise<void> {
  await noteGarbage(db, keys);
  for await (const some of inBatches(keys.filter((key) => key !== null))) {
    const gone = await db.deleteFrom("recipes").where("blob", "in", some).returning("projectId").execute();
    for (const projectId of new Set(gone.map((row) => row.projectId))) {
      await saveRow(db, "sweeps", { projectId }, { id: newId() });
    }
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
    .limit(ROWS_AT_ONCE);
  let removed = 0;
  for (let rows = await due.execute(); rows.length > 0; rows = await due.execute()) {
    for (const { blob, createdAt } of rows) {
      if (signal?.aborted) return removed;
      // In this order: whoever let go of it since the list was read has noted it anew, and it gets its grace again.
      if (!(await isUsed(db as unknown as AnyDatabase, blob)) && (await findRow(db, "garbage", { blob, createdAt }))) {
        await blobs.remove(blob);
        removed++;
      }
      await deleteRows(db, "garbage", { blob, createdAt });
    }
  }
  return removed;
}
