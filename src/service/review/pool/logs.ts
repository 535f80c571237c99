import { stripVTControlCharacters } from "node:util";
import type { Database } from "../../store/tables.ts";
import { MOST_LOG } from "./protocol.ts";

const ENTRIES_AT_ONCE = 1000;

/** A job's output is not to be obeyed by the terminal of whoever reads it, and PostgreSQL cannot store a NUL. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}

/** In a transaction that has updated the job's row, and so holds its lock. No entry is ever changed. */
export async function appendLog(
  trx: Database,
  jobId: string,
  given: string,
  from: "worker" | "service",
): Promise<void> {
  const job = trx.selectFrom("jobs").select(["logEntries", "logSize"]).where("id", "=", jobId);
  const { logEntries, logSize } = await job.executeTakeFirstOrThrow();
  const room = from === "service" ? Infinity : MOST_LOG - logSize;
  let text = printable(given);
  if (text === "" || room <= 0) return;
  if (text.length >= room)
    text = `${text.slice(0, room)}\nThe log has reached its limit. Further output is left out.\n`;
  await trx.insertInto("jobLogs").values({ jobId, entry: logEntries, text }).execute();
  await trx
    .updateTable("jobs")
    .set({ logEntries: logEntries + 1, logSize: logSize + text.length })
    .where("id", "=", jobId)
    .execute();
}

/** `next` is the `from` that gives what follows. */
export async function readLog(db: Database, jobId: string, from = 0): Promise<{ text: string; next: number }> {
  const entries = await db
    .selectFrom("jobLogs")
    .select("text")
    .where("jobId", "=", jobId)
    .where("entry", ">=", from)
    .orderBy("entry")
    .limit(ENTRIES_AT_ONCE)
    .execute();
  return { text: entries.map(({ text }) => text).join(""), next: from + entries.length };
}
