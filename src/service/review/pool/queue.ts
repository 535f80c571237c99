import type { Service } from "../../service.ts";
import type { JobRow } from "../../store/review-tables.ts";
import type { Database } from "../../store/tables.ts";

export type Offer = Pick<JobRow, "id" | "projectId" | "publicAt">;

/** Decides which job a worker gets next. The `jobs` table is the record of what became of it. */
export interface Queue {
  /** Offering a job again does no harm. */
  offer(job: Offer): Promise<void>;
  /** Hands ids from a project's pool, or the public one, to `claim` until it takes one. */
  take<Taken>(pool: string | null, claim: (id: string) => Promise<Taken | undefined>): Promise<Taken | undefined>;
}

/** SQLite has one writer, so the table itself can be the queue. */
function tableQueue(db: Database): Queue {
  return {
    offer: async () => {},
    async take(pool, claim) {
      const queued = db.selectFrom("jobs").select("id").where("state", "=", "queued").orderBy("createdAt").limit(1);
      for (;;) {
        const open = pool ? queued.where("projectId", "=", pool) : queued.where("publicAt", "<=", Date.now());
        const next = await open.executeTakeFirst();
        const taken = next && (await claim(next.id));
        if (!next || taken) return taken;
      }
    },
  };
}

const queues = new WeakMap<Service, Promise<Queue>>();

/** The engine is loaded, and its tables are made, when the pool is first used. */
export function queueOf(service: Service): Promise<Queue> {
  const { databaseUrl } = service.settings;
  if (!databaseUrl) return Promise.resolve(tableQueue(service.db));
  let queue = queues.get(service);
  if (!queue) {
    queue = import("./boss-queue.ts").then(({ bossQueue }) => bossQueue(databaseUrl, service));
    queue.catch(() => queues.delete(service));
    queues.set(service, queue);
  }
  return queue;
}
