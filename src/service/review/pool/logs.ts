import { stripVTControlCharacters } from "node:util";
import { insertRows, selectRows, updateRows } from "../../store/rows.ts";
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
  const { logEntries, logSize } = await selectRows(trx, "jobs", { id: jobId }).executeTakeFirstOrThrow();
  const room = from === "service" ? Infinity : MOST_LOG - logSize;
  let text = printable(given);
  if (text === "" || room <= 0) return;
  if (text.length >= room)
    text = `${text.slice(0, room)}\nThe log has reached its limit. Further output is left out.\n`;
  await insertRows(trx, "jobLogs", { jobId, entry: logEntries, text });
  await updateRows(trx, "jobs", { id: jobId }, { logEntries: logEntries + 1, logSize: logSize + text.length });
}

/** `next` is the `from` that gives what follows. */
export async function readLog(db: Database, jobId: string, from = 0): Promise<{ text: string; next: number }> {
  const unread = selectRows(db, "jobLogs", { jobId }).where("entry", ">=", from);
  const entries = await unread.orderBy("entry").limit(ENTRIES_AT_ONCE).execute();
  return { text: entries.map(({ text }) => text).join(""), next: from + entries.length };
}
