import { newId } from "../../secrets.ts";
import type { Service } from "../../service.ts";
import { deleteRows, updateRows } from "../../store/rows.ts";

/**
 * Does `work` unless another instance holds the lock. A holder that dies loses it after the time of a lease, so it
 * orders the work and no more: a push is safe without it, as it is never forced.
 */
export async function withLock(
  { db, settings }: Service,
  name: string,
  work: (lost: AbortSignal) => Promise<void>,
): Promise<void> {
  const holder = newId();
  const lease = settings.leaseSeconds * 1000;
  const now = Date.now();
  const taken = await db
    .insertInto("locks")
    .values({ name, holder, expiresAt: now + lease })
    .onConflict((conflict) =>
      conflict
        .column("name")
        .doUpdateSet({ holder, expiresAt: now + lease })
        .where("locks.expiresAt", "<", now),
    )
    .returning("holder")
    .executeTakeFirst();
  if (!taken) return;

  const lost = new AbortController();
  async function renew(): Promise<void> {
    if (!(await updateRows(db, "locks", { name, holder }, { expiresAt: Date.now() + lease }))) lost.abort();
  }
  const renewing = setInterval(() => renew().catch(() => lost.abort()), lease / 4);
  try {
    await work(lost.signal);
  } finally {
    clearInterval(renewing);
    await deleteRows(db, "locks", { name, holder });
  }
}
