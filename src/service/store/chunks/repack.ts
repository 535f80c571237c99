// Moves chunks from pack to pack. A pack that loses one is noted as garbage in the same transaction. So it stays for
// whoever is reading or backing it up, and a pack that is noted and still in use is one that holds text for nothing.
import { groupBy } from "../../../model/lists.ts";
import { inBatches } from "../batches.ts";
import { addBlob, type BlobStore, Damage, onlyDamage } from "../blobs.ts";
import { noteGarbage } from "../garbage.ts";
import { lockProject } from "../projects.ts";
import { selectRows } from "../rows.ts";
import type { Store } from "../store.ts";
import type { ChunkRow } from "../tables.ts";
import { loadPack, packChunks } from "./packs.ts";

export interface PackedChunk {
  hash: string;
  pack: string;
  text: string;
}

/** Of rows that name this pack. None where it is damaged: it stays as it is, for a check to name and an upload to mend. */
export async function loadChunksIn(blobs: BlobStore, pack: string, rows: ChunkRow[]): Promise<PackedChunk[]> {
  const texts = await loadPack(blobs, pack).catch(onlyDamage);
  if (texts instanceof Damage) return [];
  const wanted = new Set(rows.map(({ hash }) => hash));
  return [...texts].flatMap(([hash, text]) => (wanted.has(hash) ? { hash, pack, text } : []));
}

/** Into new packs. One that was moved or deleted since it was loaded is left alone. */
export async function moveChunks({ db, blobs }: Store, projectId: string, chunks: PackedChunk[]): Promise<void> {
  const origins = new Map(chunks.map(({ hash, pack }) => [hash, pack]));
  for (const { hashes, bytes } of await packChunks(new Map(chunks.map(({ hash, text }) => [hash, text])))) {
    const pack = await addBlob(blobs, bytes);
    const byOrigin = groupBy(hashes, (hash) => origins.get(hash) as string);
    const moving = db.transaction().execute(async (trx) => {
      await lockProject(trx, projectId, "alone");
      let moved = 0;
      for (const [old, ours] of byOrigin) {
        for await (const some of inBatches(ours)) {
          const rows = trx.updateTable("chunks").where((is) => is.and({ projectId, pack: old }));
          moved += Number((await rows.set({ pack }).where("hash", "in", some).executeTakeFirst()).numUpdatedRows);
        }
      }
      await noteGarbage(trx, [...byOrigin.keys(), moved < hashes.length ? pack : null]);
    });
    await moving.catch(async (error: unknown) => {
      await noteGarbage(db, [pack]).catch(() => {});
      throw error;
    });
  }
}

/** Writes each pack that lost a chunk again without it, so that deleted source does not stay behind. */
export async function trimPacks(store: Store, signal?: AbortSignal): Promise<void> {
  const { db, blobs } = store;
  const users = db.selectFrom("chunks").select("pack");
  const thinned = selectRows(db, "garbage").where(({ exists, ref }) => exists(users.where("pack", "=", ref("blob"))));
  for (const { blob: pack } of await thinned.execute()) {
    if (signal?.aborted) return;
    const left = await selectRows(db, "chunks", { pack }).execute();
    if (left[0]) await moveChunks(store, left[0].projectId, await loadChunksIn(blobs, pack, left));
  }
}
