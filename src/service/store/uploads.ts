import type { Part } from "../../model/evidence.ts";
import { newId } from "../secrets.ts";
import { addBlob } from "./blobs.ts";
import { type CommitKey, deleteCommit, keyOf } from "./commits.ts";
import { discardBlobs } from "./garbage.ts";
import type { Store } from "./store.ts";
import type { Database, UploadRow } from "./tables.ts";

export type PartLabel = Pick<Part, "suite" | "shard" | "attempt">;

/** An upload that was read, in the form that is stored. */
export interface PreparedUpload {
  id: string;
  parts: PartLabel[];
  fault: string | null;
  facts: Uint8Array;
  /** Bytes of its facts, unpacked. */
  size: number;
  sources: { digest: string; bytes: Uint8Array } | null;
}

/** What an uploader says of the commit. The first to say each thing is kept. */
export interface CommitLabels {
  branch?: string;
  head?: string;
  pullRequest?: number;
  committedAt?: number;
}

const uploadsOf = (db: Database, key: CommitKey) => db.selectFrom("uploads").where((is) => is.and(keyOf(key)));

export function listUploads(db: Database, key: CommitKey): Promise<UploadRow[]> {
  return uploadsOf(db, key).selectAll().orderBy("createdAt").orderBy("id").execute();
}

/** Takes the commit's row lock on PostgreSQL, so that changes to one commit happen one after another. */
async function saveCommit(trx: Database, key: CommitKey, labels: CommitLabels): Promise<void> {
  const now = Date.now();
  const { branch, head = null, pullRequest = null, committedAt = now } = labels;
  await trx
    .insertInto("commits")
    .values({
      ...key,
      head,
      pullRequest,
      revision: newId(),
      summary: null,
      committedAt,
      createdAt: now,
      updatedAt: now,
    })
    .onConflict((conflict) =>
      conflict.columns(["projectId", "sha"]).doUpdateSet(({ fn }) => ({
        head: fn.coalesce("commits.head", "excluded.head"),
        pullRequest: fn.coalesce("commits.pullRequest", "excluded.pullRequest"),
      })),
    )
    .execute();
  if (!branch) return;
  await trx
    .insertInto("branchCommits")
    .values({ ...key, branch })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

async function revise(trx: Database, key: CommitKey): Promise<void> {
  const changed = { revision: newId(), summary: null, updatedAt: Date.now() };
  await trx
    .updateTable("commits")
    .set(changed)
    .where((is) => is.and(key))
    .execute();
}

async function storeSources({ db, blobs }: Store, key: CommitKey, { sources }: PreparedUpload): Promise<string | null> {
  if (!sources) return null;
  const twin = uploadsOf(db, key).select("sourcesBlob").where("sourcesDigest", "=", sources.digest).limit(1);
  return (await twin.executeTakeFirst())?.sourcesBlob ?? addBlob(blobs, sources.bytes);
}

/**
 * Blobs first and the row last, so a row never names a blob that is not there. Nothing is merged here: that is why the
 * 200th upload costs what the first did, and why racing instances cannot lose each other's lines.
 */
export async function addUpload(
  store: Store,
  commit: CommitKey & CommitLabels,
  upload: PreparedUpload,
  uploadedBy: string,
): Promise<{ created: boolean; factsBlob: string }> {
  const key = keyOf(commit);
  const known = await uploadsOf(store.db, key)
    .select(["factsBlob", "sourcesBlob"])
    .where("id", "=", upload.id)
    .executeTakeFirst();
  const [factsBlob, sourcesBlob] = known
    ? [known.factsBlob, known.sourcesBlob]
    : await Promise.all([addBlob(store.blobs, upload.facts), storeSources(store, key, upload)]);

  return store.db.transaction().execute(async (trx) => {
    await saveCommit(trx, key, commit);
    const { numInsertedOrUpdatedRows } = await trx
      .insertInto("uploads")
      .values({
        ...key,
        id: upload.id,
        parts: JSON.stringify(upload.parts),
        fault: upload.fault,
        factsBlob,
        sourcesBlob,
        sourcesDigest: upload.sources?.digest ?? null,
        size: upload.size,
        uploadedBy,
        createdAt: Date.now(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirst();
    const created = Boolean(numInsertedOrUpdatedRows);
    if (created) await revise(trx, key);
    else if (!known) await discardBlobs(trx, [factsBlob, sourcesBlob]);
    return { created, factsBlob };
  });
}

/** False where there is no such upload. A commit goes with its last one. */
export function withdrawUpload(db: Database, commit: CommitKey, id: string): Promise<boolean> {
  const key = keyOf(commit);
  return db.transaction().execute(async (trx) => {
    // Changes nothing, but takes the lock that `saveCommit` takes.
    await trx
      .updateTable("commits")
      .set({ sha: key.sha })
      .where((is) => is.and(key))
      .execute();
    const [gone] = await trx
      .deleteFrom("uploads")
      .where((is) => is.and({ ...key, id }))
      .returningAll()
      .execute();
    if (!gone) return false;
    await discardBlobs(trx, [gone.factsBlob, gone.sourcesBlob]);
    const left = await uploadsOf(trx, key).select("id").limit(1).executeTakeFirst();
    await (left ? revise(trx, key) : deleteCommit(trx, key));
    return true;
  });
}
