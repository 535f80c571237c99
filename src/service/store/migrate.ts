import { PostgresAdapter, sql } from "kysely";
import { UsageError } from "../../model/errors.ts";
import { coverage } from "./migrations/001-coverage.ts";
import { review } from "./migrations/002-review.ts";
import { access } from "./migrations/003-access.ts";
import { chunks } from "./migrations/004-chunks.ts";
import { subjects } from "./migrations/005-subjects.ts";
import { history } from "./migrations/006-history.ts";
import type { Database } from "./tables.ts";

/** Version N is the first N of these. Each is SQL that both databases take. Append only: a released one never changes. */
const MIGRATIONS: string[][] = [coverage, review, access, chunks, subjects, history];

export const SCHEMA_VERSION: number = MIGRATIONS.length;
const MIGRATION_LOCK = 0x70726f6f;

export function isPostgres(db: Database): boolean {
  return db.getExecutor().adapter instanceof PostgresAdapter;
}

/** Refuses a database that a later release has changed. */
export async function schemaVersion(db: Database): Promise<number> {
  const { rows } = await sql<{ version: number | null }>`select max(version) as version from migrations`.execute(db);
  const version = rows[0]?.version ?? 0;
  if (version <= SCHEMA_VERSION) return version;
  throw new UsageError(
    `The database has schema version ${version}, and this Proofline knows only up to ${SCHEMA_VERSION}. ` +
      "Upgrade Proofline, or restore a backup that this version made.",
  );
}

/** All or nothing, and one instance at a time. */
export async function migrate(db: Database, target: number = SCHEMA_VERSION): Promise<void> {
  const run = async (trx: Database): Promise<void> => {
    if (isPostgres(trx)) await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(trx);
    await sql`create table if not exists migrations (version bigint primary key, "appliedAt" bigint not null)`.execute(
      trx,
    );
    for (let version = await schemaVersion(trx); version < target; version++) {
      for (const statement of MIGRATIONS[version] ?? []) await sql.raw(statement).execute(trx);
      await sql`insert into migrations values (${version + 1}, ${Date.now()})`.execute(trx);
    }
  };
  await (db.isTransaction ? run(db) : db.transaction().execute(run));
}
