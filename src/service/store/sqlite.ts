import { type Dialect, SqliteDialect, type SqliteStatement } from "kysely";

/** What node:sqlite and libsql have in common. */
interface Connection {
  exec(sql: string): void;
  prepare(sql: string): {
    all(...parameters: unknown[]): unknown[];
    run(...parameters: unknown[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  };
  close(): void;
}

const MAX_STATEMENTS = 500;

async function connect(path: string): Promise<{ connection: Connection; spread: boolean }> {
  const builtIn = process.getBuiltinModule("node:sqlite") as
    | { DatabaseSync: new (path: string) => Connection }
    | undefined;
  if (builtIn) return { connection: new builtIn.DatabaseSync(path), spread: true };
  // Node 20 has no SQLite. libsql ships its binaries in its packages, so installing it builds nothing.
  const { default: Libsql } = await import("libsql");
  return { connection: new Libsql(path) as Connection, spread: false };
}

function statementOf(connection: Connection, text: string, spread: boolean): SqliteStatement {
  // A deferred transaction that reads and then writes fails at once when another process wrote between.
  const statement = connection.prepare(text === "begin" ? "begin immediate" : text);
  const bound = (parameters: readonly unknown[]): readonly unknown[] => (spread ? parameters : [parameters]);
  const all = (parameters: readonly unknown[]): unknown[] => statement.all(...bound(parameters));
  return {
    reader: /^\s*(select|with|pragma)\b|\sreturning\s/i.test(text),
    all,
    iterate: (parameters) => all(parameters).values(),
    run(parameters) {
      try {
        return statement.run(...bound(parameters));
      } catch (error) {
        // A full disk rolls back by itself. Failing to do it again would hide that cause.
        if (text === "rollback") return { changes: 0, lastInsertRowid: 0 };
        throw error;
      }
    },
  };
}

export async function sqliteDialect(path: string): Promise<Dialect> {
  const { connection, spread } = await connect(path);
  // `synchronous = full` puts a commit on disk before it returns, which is what a 2xx promises.
  connection.exec(
    "pragma busy_timeout = 5000; pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on",
  );
  const statements = new Map<string, SqliteStatement>();
  return new SqliteDialect({
    database: {
      close: () => connection.close(),
      prepare(text) {
        if (statements.size >= MAX_STATEMENTS) statements.clear();
        const statement = statements.get(text) ?? statementOf(connection, text, spread);
        statements.set(text, statement);
        return statement;
      },
    },
  });
}
