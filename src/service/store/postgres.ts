import { type Dialect, PostgresDialect } from "kysely";
import pg from "pg";
import { messageOf } from "../../model/errors.ts";
import { planTls } from "./postgres-tls.ts";

export interface Pool {
  connect(): Promise<pg.PoolClient>;
  end(): Promise<void>;
}

/** PostgreSQL's own code. Whatever kept us out, a caller is told that storage is down, and tries again. */
const UNABLE_TO_CONNECT = "08001";

/** The server was reached, and either TLS failed or the server would not let us in this way. */
function isRefusal(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return error.code?.startsWith("28") ?? false;
  const { syscall = "" } = error as NodeJS.ErrnoException;
  return !(
    ["connect", "getaddrinfo"].includes(syscall) ||
    error instanceof AggregateError ||
    /timeout/.test(messageOf(error))
  );
}

/** Where `sslmode` allows two ways to connect, the one that worked is kept for as long as it has a connection. */
export function openPool(url: string, options: pg.PoolConfig, env: NodeJS.ProcessEnv = process.env): Pool {
  const { connectionString, tries } = planTls(url, env);
  const pools = tries.map((ssl) => {
    const pool = new pg.Pool({ keepAlive: true, connectionTimeoutMillis: 10_000, ...options, connectionString, ssl });
    // A lost connection fails the query that uses it. Unheard, the same event would end the process.
    return pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  });
  let working: pg.Pool | undefined;
  return {
    async connect() {
      const causes = new Set<string | undefined>();
      for (const pool of new Set(working?.totalCount ? [working, ...pools] : pools)) {
        try {
          const client = await pool.connect();
          working = pool;
          return client;
        } catch (error) {
          // A host with several addresses fails with a code and no message.
          causes.add(messageOf(error) || (error as NodeJS.ErrnoException).code);
          if (!isRefusal(error)) break;
        }
      }
      throw Object.assign(new Error([...causes].join("; ")), { code: UNABLE_TO_CONNECT });
    },
    end: async () => void (await Promise.all(pools.map((pool) => pool.end()))),
  };
}

export function postgresDialect(url: string): Dialect {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  return new PostgresDialect({ pool: openPool(url, { types, max: 10, query_timeout: 60_000 }) });
}
