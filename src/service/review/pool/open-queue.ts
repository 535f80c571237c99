import type { Service } from "../../service.ts";
import type { Database } from "../../store/tables.ts";
import type { Queue } from "./queue.ts";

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
export function openQueue(service: Service): Promise<Queue> {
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
