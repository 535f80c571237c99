import { setImmediate as nextTurn } from "node:timers/promises";
import type { Database } from "./tables.ts";

/**
 * Requests of one turn of the event loop that look up the same row share one query. Unlike a cache, this is never stale:
 * the query starts after all of them asked, so a revoked token or a new upload shows at once on every instance.
 */
export function sharedRead<Key extends string[], Row>(
  read: (db: Database, ...key: Key) => Promise<Row>,
): (db: Database, ...key: Key) => Promise<Row> {
  const byDatabase = new WeakMap<Database, Map<string, Promise<Row>>>();
  return (db, ...key) => {
    const waiting = byDatabase.get(db) ?? new Map<string, Promise<Row>>();
    byDatabase.set(db, waiting);
    const name = key.join("\n");
    const row =
      waiting.get(name) ??
      nextTurn().then(() => {
        waiting.delete(name);
        return read(db, ...key);
      });
    waiting.set(name, row);
    return row;
  };
}
