import { hashSecret, newId, newSecret } from "../secrets.ts";
import { addBlob } from "./blobs.ts";
import { discardBlobs } from "./garbage.ts";
import { findRow, insertRows, selectRows, updateRows } from "./rows.ts";
import type { Store } from "./store.ts";
import type { Database, ShareRow } from "./tables.ts";

export type ShareState = "live" | "expired" | "revoked";

export function shareState({ revokedAt, expiresAt }: ShareRow, now: number = Date.now()): ShareState {
  if (revokedAt !== null) return "revoked";
  return expiresAt !== null && expiresAt <= now ? "expired" : "live";
}

/** The finished page is what is stored, so the link shows the same whatever is uploaded or deleted later. */
export async function createShare(
  { db, blobs }: Store,
  share: Pick<ShareRow, "projectId" | "sha" | "source" | "createdBy" | "expiresAt">,
  page: Uint8Array,
): Promise<{ row: ShareRow; secret: string }> {
  const secret = newSecret("");
  const pageBlob = await addBlob(blobs, page);
  const row = { ...share, id: newId(), hash: hashSecret(secret), pageBlob, createdAt: Date.now(), revokedAt: null };
  await insertRows(db, "shares", row);
  return { row, secret };
}

export function findShare(db: Database, secret: string): Promise<ShareRow | undefined> {
  return findRow(db, "shares", { hash: hashSecret(secret) });
}

export function listShares(db: Database, projectId: string, sha?: string): Promise<ShareRow[]> {
  return selectRows(db, "shares", { projectId, sha }).orderBy("createdAt", "desc").orderBy("id").execute();
}

/** Drops the page, and keeps the row as a record of who shared what. */
export function closeShare(db: Database, share: ShareRow, revokedAt: number | null): Promise<void> {
  return db.transaction().execute(async (trx) => {
    await updateRows(trx, "shares", { id: share.id }, { pageBlob: null, revokedAt: revokedAt ?? undefined });
    await discardBlobs(trx, [share.pageBlob]);
  });
}

/** False where the project has no such link. */
export async function revokeShare(db: Database, projectId: string, id: string): Promise<boolean> {
  const share = await findRow(db, "shares", { projectId, id });
  if (share) await closeShare(db, share, share.revokedAt ?? Date.now());
  return share !== undefined;
}
