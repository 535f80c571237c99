import type { PartLabel } from "../../model/combine/attempts.ts";
import { newId } from "../secrets.ts";
import { isIntact } from "./blobs.ts";
import type { Plan } from "./chunks/plan.ts";
import { deletedMeanwhile, saveEvidence } from "./chunks/save.ts";
import { type CommitKey, deleteCommit, keyOf } from "./commits.ts";
import { discardBlobs } from "./garbage.ts";
import { deleteRows, findRow, insertNewRows, insertRows, selectRows, updateRows } from "./rows.ts";
import type { Store } from "./store.ts";
import type { Database, UploadRow } from "./tables.ts";

/** An upload that was read, in the form that is stored. */
export interface PreparedUpload {
  id: string;
  parts: PartLabel[];
  /** Why it, or a file that its sender merged into it, could not be read. */
  fault: string | null;
  /** Why the body itself could not be read. */
  refusal?: string;
  plan: Plan;
}

/** What an uploader says of the commit. The first to say each thing is kept. */
export interface CommitLabels {
  branch?: string;
  head?: string;
  pullRequest?: number;
  committedAt?: number;
  subject?: string;
}

export function blobsOf({ factsBlob, sourcesBlob }: UploadRow): string[] {
  return sourcesBlob ? [factsBlob, sourcesBlob] : [factsBlob];
}

export function listUploads(db: Database, key: CommitKey): Promise<UploadRow[]> {
  return selectRows(db, "uploads", keyOf(key)).orderBy("createdAt").orderBy("id").execute();
}

/** Takes the commit's row lock on PostgreSQL, so that changes to one commit happen one after another. */
async function saveCommit(trx: Database, key: CommitKey, labels: CommitLabels): Promise<void> {
  const now = Date.now();
  const { branch, head = null, pullRequest = null, subject = null, committedAt = now } = labels;
  const times = await trx
    .insertInto("commits")
    .values({
      ...key,
      head,
      pullRequest,
      subject,
      revision: newId(),
      summary: null,
      // A clock that runs ahead must not keep a commit at the top of its branch.
      committedAt: Math.min(committedAt, now),
      createdAt: now,
      updatedAt: now,
    })
    .onConflict((conflict) =>
      conflict.columns(["projectId", "sha"]).doUpdateSet(({ fn }) => ({
        head: fn.coalesce("commits.head", "excluded.head"),
        pullRequest: fn.coalesce("commits.pullRequest", "excluded.pullRequest"),
        subject: fn.coalesce("commits.subject", "excluded.subject"),
      })),
    )
    .returning(["committedAt", "createdAt"])
    .executeTakeFirstOrThrow();
  if (branch) await insertNewRows(trx, "branchCommits", { ...key, branch, ...times });
}

async function revise(trx: Database, key: CommitKey): Promise<void> {
  await updateRows(trx, "commits", key, { revision: newId(), summary: null, updatedAt: Date.now() });
}

/** Points a row at the recipe of the evidence that it has. Nothing computed from it changes. */
export async function replaceBlobs(trx: Database, row: UploadRow, recipe: string, size: number): Promise<void> {
  const { id, factsBlob } = row;
  const changes = { factsBlob: recipe, sourcesBlob: null, sourcesDigest: null, size };
  const isReplaced = await updateRows(trx, "uploads", { ...keyOf(row), id, factsBlob }, changes);
  await discardBlobs(trx, isReplaced ? blobsOf(row) : [recipe]);
}

async function needsNothing({ blobs }: Store, known: UploadRow, { packs, branches }: Plan): Promise<boolean> {
  return packs.length + branches.length === 0 && !known.sourcesBlob && (await isIntact(blobs, known.factsBlob));
}

/**
 * False for a repeat, which mends whatever of it is damaged. Nothing is merged here: that is why the 200th upload costs
 * what the first did, and why racing instances cannot lose each other's lines.
 */
export async function addUpload(
  store: Store,
  commit: CommitKey & CommitLabels,
  { id, parts, fault, plan }: PreparedUpload,
  uploadedBy: string,
): Promise<boolean> {
  const key = keyOf(commit);
  const known = await findRow(store.db, "uploads", { ...key, id });
  if (known && (await needsNothing(store, known, plan))) {
    return store.db.transaction().execute(async (trx) => {
      await saveCommit(trx, key, commit);
      if (!(await findRow(trx, "uploads", { ...key, id }))) throw deletedMeanwhile();
      return false;
    });
  }

  return saveEvidence(store, plan, async (trx, factsBlob) => {
    await saveCommit(trx, key, commit);
    const twin = await findRow(trx, "uploads", { ...key, id });
    if (twin) {
      await replaceBlobs(trx, twin, factsBlob, plan.size);
      return false;
    }
    await insertRows(trx, "uploads", {
      ...key,
      id,
      parts: JSON.stringify(parts),
      fault,
      factsBlob,
      sourcesBlob: null,
      sourcesDigest: null,
      size: plan.size,
      uploadedBy,
      createdAt: Date.now(),
    });
    await revise(trx, key);
    return true;
  });
}

/** False where there is no such upload. A commit goes with its last one. */
export function withdrawUpload(db: Database, commit: CommitKey, id: string): Promise<boolean> {
  const key = keyOf(commit);
  return db.transaction().execute(async (trx) => {
    // Changes nothing, but takes the lock that `saveCommit` takes.
    await updateRows(trx, "commits", key, { sha: key.sha });
    const [gone] = await deleteRows(trx, "uploads", { ...key, id });
    if (!gone) return false;
    await discardBlobs(trx, blobsOf(gone));
    const left = await selectRows(trx, "uploads", key).limit(1).executeTakeFirst();
    await (left ? revise(trx, key) : deleteCommit(trx, key));
    return true;
  });
}
