import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Dialect, Kysely, sql } from "kysely";
import { messageOf, UsageError } from "../../model/errors.ts";
import type { Settings } from "../settings.ts";
import type { BlobStore } from "./blobs.ts";
import { migrate } from "./migrate.ts";
import { openBlobs } from "./open-blobs.ts";
import type { Database } from "./tables.ts";

export const SQLITE_FILE = "proofline.db";

export interface Store {
  db: Database;
  blobs: BlobStore;
}

function prepareFolder(data: string): void {
  mkdirSync(data, { recursive: true, mode: 0o700 });
  // The default folder may be inside a checkout.
  if (readdirSync(data).length === 0) writeFileSync(join(data, ".gitignore"), "*\n");
}

async function dialectFor({ data, databaseUrl }: Settings): Promise<Dialect> {
  if (databaseUrl) return (await import("./postgres.ts")).postgresDialect(databaseUrl);
  return (await import("./sqlite.ts")).sqliteDialect(join(data, SQLITE_FILE));
}

/** For a second process on a store that is open. It asks nothing yet, so a database that is down fails only a query. */
export async function attachStore(settings: Settings): Promise<Store> {
  return { db: new Kysely({ dialect: await dialectFor(settings) }), blobs: openBlobs(settings) };
}

/** Connects, and leaves the schema as it is. */
export async function connectStore(settings: Settings): Promise<Store> {
  let store: Store | undefined;
  let place = `the data folder ${settings.data}`;
  try {
    if (!settings.databaseUrl || !settings.bucket) prepareFolder(settings.data);
    if (settings.databaseUrl) place = "the database that DATABASE_URL names";
    store = await attachStore(settings);
    await sql`select 1`.execute(store.db);
    return store;
  } catch (error) {
    await store?.db.destroy();
    const cause = messageOf(error);
    const next = /ssl|certificate|encryption/i.test(cause)
      ? "Check its sslmode and sslrootcert, which mean what they mean to psql."
      : "Check that it is there, and that this user may write to it.";
    throw new UsageError(`Cannot open ${place}: ${cause}. ${next}`);
  }
}

export async function openStore(settings: Settings): Promise<Store> {
  const store = await connectStore(settings);
  try {
    await migrate(store.db);
    await store.blobs.check();
    return store;
  } catch (error) {
    await store.db.destroy();
    throw error;
  }
}
