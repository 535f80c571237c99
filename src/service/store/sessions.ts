import { hashSecret, newSecret } from "../secrets.ts";
import type { Database } from "./tables.ts";

export const SESSION_SECONDS = 14 * 86_400;

/** Gives the cookie's value. */
export async function startSession(db: Database, tokenHash: string): Promise<string> {
  const secret = newSecret("pls_");
  const expiresAt = Date.now() + SESSION_SECONDS * 1000;
  await db
    .insertInto("sessions")
    .values({ hash: hashSecret(secret), tokenHash, expiresAt })
    .execute();
  return secret;
}

export async function tokenHashOfSession(db: Database, secret: string): Promise<string | undefined> {
  const session = await db
    .selectFrom("sessions")
    .select("tokenHash")
    .where("hash", "=", hashSecret(secret))
    .where("expiresAt", ">", Date.now())
    .executeTakeFirst();
  return session?.tokenHash;
}

export async function endSession(db: Database, secret: string): Promise<void> {
  await db.deleteFrom("sessions").where("hash", "=", hashSecret(secret)).execute();
}
