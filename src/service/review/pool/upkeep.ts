import type { Service } from "../../service.ts";
import { DAY } from "../../store/retention.ts";
import { selectRows } from "../../store/rows.ts";
import { deleteJobs, offerJobs } from "./jobs.ts";
import { expireLeases } from "./leases.ts";

const OFFER_AGAIN = 60_000;

const KEPT_DAYS = 14;

/** A crash may have come between a job's row and its offer, and a backup does not hold the engine's own tables. */
export async function keepPoolMoving(service: Service, now: number = Date.now()): Promise<void> {
  await expireLeases(service, now);
  const due = selectRows(service.db, "jobs", { state: "queued" }).where("offeredAt", "<", now - OFFER_AGAIN);
  await offerJobs(service, await due.orderBy("createdAt").execute());
}

/** A candidate keeps its facts; the logs and evidence behind them go. The jobs of one commit go together. */
export async function forgetOldJobs({ db }: Service, now: number = Date.now()): Promise<void> {
  const longAgo = now - KEPT_DAYS * DAY;
  await db
    .deleteFrom("workers")
    .where("seenAt", "<", now - DAY)
    .execute();
  const quiet = await db
    .selectFrom("jobs")
    .select(["projectId", "sha"])
    .groupBy(["projectId", "sha"])
    .having(({ fn, val }) => fn.max(fn.coalesce("endedAt", val(now))), "<", longAgo)
    .execute();
  for (const commit of quiet) {
    await db.transaction().execute(async (trx) => {
      await deleteJobs(trx, await selectRows(trx, "jobs", commit).where("endedAt", "<", longAgo).execute());
    });
  }
}
