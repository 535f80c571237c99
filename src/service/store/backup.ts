// A backup is a folder: one file of JSON lines for each table, the blobs that those rows name, and a manifest.
// It is the same for every kind of store, so restoring one is also the way from SQLite to PostgreSQL.
import { createReadStream, existsSync, readdirSync } from "node:fs";
import { appendFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { sql } from "kysely";
import { z } from "zod";
import { messageOf, UsageError } from "../../model/errors.ts";
import type { BlobStore } from "./blobs.ts";
import { fileBlobs } from "./file-blobs.ts";
import { BLOB_COLUMNS } from "./garbage.ts";
import { isPostgres, migrate, SCHEMA_VERSION, schemaVersion } from "./migrate.ts";
import type { Store } from "./store.ts";
import { type AnyDatabase, type Database, TABLES } from "./tables.ts";

const MANIFEST = "proofline-backup.json";
const BATCH = 500;

const manifestSchema = z.object({
  schemaVersion: z.int().min(1),
  /** In the order of restoring, each with its number of rows. */
  tables: z.array(z.tuple([z.string().regex(/^\w+$/), z.int()])),
  /** Each with its size. */
  blobs: z.array(z.tuple([z.string(), z.int()])),
});
type Manifest = z.infer<typeof manifestSchema>;
type Row = Record<string, string | number | null>;

export interface Copied {
  rows: number;
  blobs: number;
}

function copiedOf({ tables, blobs }: Manifest): Copied {
  return { rows: tables.reduce((sum, [, rows]) => sum + rows, 0), blobs: blobs.length };
}

async function tablesIn(db: Database): Promise<string[]> {
  const list = isPostgres(db)
    ? sql<{ name: string }>`select tablename as name from pg_tables where schemaname = current_schema()`
    : sql<{ name: string }>`select name from sqlite_master where type = 'table'`;
  const present = (await list.execute(db)).rows.map(({ name }) => name);
  return Object.keys(TABLES).filter((table) => present.includes(table));
}

async function* batchesOf(db: Database, table: string): AsyncGenerator<Row[]> {
  const name = sql.table(table);
  const size = sql.lit(BATCH);
  if (isPostgres(db)) await sql`declare backup cursor for select * from ${name}`.execute(db);
  for (let after = 0; ; ) {
    const next = isPostgres(db)
      ? sql<Row>`fetch ${size} from backup`
      : sql<Row>`select rowid as "_row", * from ${name} where rowid > ${after} order by rowid limit ${size}`;
    const { rows } = await next.execute(db);
    if (rows.length === 0) break;
    after = Number(rows.at(-1)?._row);
    yield rows.map(({ _row, ...row }) => row);
  }
  if (isPostgres(db)) await sql`close backup`.execute(db);
}

async function dumpTable(db: Database, table: string, folder: string, keys: Set<string>): Promise<number> {
  const path = join(folder, `${table}.jsonl`);
  const columns = BLOB_COLUMNS.flatMap(([owner, column]) => (owner === table ? [column] : []));
  let count = 0;
  await writeFile(path, "");
  for await (const rows of batchesOf(db, table)) {
    await appendFile(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""), { flush: true });
    for (const row of rows) for (const column of columns) if (row[column]) keys.add(String(row[column]));
    count += rows.length;
  }
  return count;
}

/** Reads one moment of the database, and holds up no upload. Blobs outlive their rows, so they can be copied after. */
export async function backUp({ db, blobs }: Store, folder: string): Promise<Copied> {
  if (existsSync(folder) && readdirSync(folder).length > 0)
    throw new UsageError(`${folder} is not empty. Name a new folder.`);
  if ((await tablesIn(db)).length === 0)
    throw new UsageError("This database holds no Proofline data. Check --data or DATABASE_URL.");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const manifest: Manifest = { schemaVersion: await schemaVersion(db), tables: [], blobs: [] };
  const keys = new Set<string>();
  await db.connection().execute(async (one) => {
    await sql.raw(isPostgres(one) ? "begin isolation level repeatable read read only" : "begin deferred").execute(one);
    try {
      for (const table of await tablesIn(one)) manifest.tables.push([table, await dumpTable(one, table, folder, keys)]);
    } finally {
      await sql`rollback`.execute(one);
    }
  });
  const copies = fileBlobs(join(folder, "blobs"));
  for (const key of keys) {
    const bytes = await blobs.get(key);
    await copies.put(key, bytes);
    manifest.blobs.push([key, bytes.length]);
  }
  // Last, so that a backup that was cut short is no backup.
  await writeFile(join(folder, MANIFEST), JSON.stringify(manifest), { flush: true });
  return copiedOf(manifest);
}

async function readManifest(folder: string): Promise<Manifest> {
  const manifest = await readFile(join(folder, MANIFEST), "utf8")
    .then((text) => manifestSchema.parse(JSON.parse(text)))
    .catch(() => undefined);
  if (!manifest)
    throw new UsageError(
      `${folder} has no readable ${MANIFEST}. Name a folder that \`proofline admin backup\` finished.`,
    );
  if (manifest.schemaVersion > SCHEMA_VERSION)
    throw new UsageError(`${folder} was made by a later Proofline. Upgrade this one.`);
  return manifest;
}

async function loadTable(
  db: AnyDatabase,
  folder: string,
  [table, expected]: Manifest["tables"][number],
): Promise<void> {
  const path = join(folder, `${table}.jsonl`);
  let batch: Row[] = [];
  let count = 0;
  const flush = async (): Promise<void> => {
    if (batch.length > 0) await db.insertInto(table).values(batch).execute();
    batch = [];
  };
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Number.POSITIVE_INFINITY })) {
    count++;
    if (batch.push(JSON.parse(line) as Row) === BATCH) await flush();
  }
  await flush();
  if (count !== expected) throw new Error(`${path} has ${count} rows, not ${expected}`);
}

async function loadBlobs(blobs: BlobStore, folder: string, manifest: Manifest): Promise<void> {
  const copies = fileBlobs(join(folder, "blobs"));
  for (const [key, size] of manifest.blobs) {
    const bytes = await copies.get(key);
    if (bytes.length !== size) throw new Error(`blob ${key} has ${bytes.length} bytes, not ${size}`);
    await blobs.put(key, bytes);
  }
}

/** Only into a database that Proofline has never used, and all or nothing. An older backup is migrated on the way. */
export async function restore({ db, blobs }: Store, folder: string): Promise<Copied> {
  const manifest = await readManifest(folder);
  if ((await tablesIn(db)).length > 0) {
    throw new UsageError("This database is in use already. Restore into a new data folder or an empty database.");
  }
  await blobs.check();
  try {
    await loadBlobs(blobs, folder, manifest);
    await db.transaction().execute(async (trx) => {
      await migrate(trx, manifest.schemaVersion);
      for (const table of manifest.tables) await loadTable(trx as unknown as AnyDatabase, folder, table);
      await migrate(trx);
    });
  } catch (error) {
    throw new UsageError(
      `${folder} was not restored: ${messageOf(error)}. The database is still empty. Mend that, or use another backup.`,
    );
  }
  return copiedOf(manifest);
}
