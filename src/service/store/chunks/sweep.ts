// Frees the chunks that no recipe needs. What is needed is worked out from the database alone, so a damaged blob can
// never make a sweep take too much.
import { setImmediate as nextTurn } from "node:timers/promises";
import { inBatches, ROWS_AT_ONCE } from "../batches.ts";
import { noteGarbage } from "../garbage.ts";
import { lockProject } from "../projects.ts";
import { deleteRows, selectRows } from "../rows.ts";
import type { Store } from "../store.ts";
import type { Database } from "../tables.ts";
import { trimPacks } from "./repack.ts";
import { walkChunks } from "./tree.ts";

async function markNeeded(db: Database, projectId: string, needed: Set<string>): Promise<void> {
  const recipes = await db.selectFrom("recipes").select("root").distinct().where("projectId", "=", projectId).execute();
  await walkChunks(
    db,
    projectId,
    recipes.map(({ root }) => root),
    needed,
  );
}

async function listUnneeded(db: Database, projectId: string, needed: Set<string>): Promise<string[]> {
  const all = db.selectFrom("chunks").select("hash").where("projectId", "=", projectId).orderBy("hash");
  const unneeded: string[] = [];
  for (let after: string | undefined = ""; after !== undefined; await nextTurn()) {
    const rows: { hash: string }[] = await all.where("hash", ">", after).limit(ROWS_AT_ONCE).execute();
    for (const { hash } of rows) if (!needed.has(hash)) unneeded.push(hash);
    after = rows.at(-1)?.hash;
  }
  return unneeded;
}

/** The long part holds up no upload: only those that came meanwhile are walked under the lock. */
async function deleteUnneeded(db: Database, projectId: string): Promise<void> {
  const needed = new Set<string>();
  await markNeeded(db, projectId, needed);
  const unneeded = await listUnneeded(db, projectId, needed);
  await db.transaction().execute(async (trx) => {
    await lockProject(trx, projectId, "alone");
    await markNeeded(trx, projectId, needed);
    const packs = new Set<string>();
    for await (const some of inBatches(unneeded.filter((hash) => !needed.has(hash)))) {
      const deletion = trx.deleteFrom("chunks").where("projectId", "=", projectId).where("hash", "in", some);
      for (const { pack } of await deletion.returning("pack").execute()) if (pack) packs.add(pack);
    }
    await noteGarbage(trx, [...packs]);
  });
}

/** Any number of instances may do so at once. */
export async function sweepChunks(store: Store, signal?: AbortSignal): Promise<void> {
  for (const sweep of await selectRows(store.db, "sweeps").execute()) {
    if (signal?.aborted) return;
    await deleteUnneeded(store.db, sweep.projectId);
    await deleteRows(store.db, "sweeps", sweep);
  }
  await trimPacks(store, signal);
}
