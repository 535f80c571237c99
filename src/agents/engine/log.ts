// The append-only log of every run in one report folder.
import { appendFileSync, closeSync, fdatasyncSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, UsageError } from "../../model/errors.ts";
import type { AgentEvent } from "./events.ts";
import { lockLog } from "./log-lock.ts";

export interface Log {
  /** What was there when it was opened. */
  earlier: AgentEvent[];
  append(event: AgentEvent): void;
  close(): void;
}

const NEWLINE = 10;
/** These cost an agent's work or a person's, so they must outlast a power cut. */
const COSTLY = new Set(["answer", "reply", "note", "end"]);

export const logPath = (out: string): string => join(out, "agent/events.jsonl");

/** A line that is no event, such as one that a kill tore, is skipped. */
export function parseLog(bytes: Buffer): AgentEvent[] {
  const events: AgentEvent[] = [];
  for (let start = 0; start < bytes.length; ) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found === -1 ? bytes.length : found;
    try {
      const event = JSON.parse(bytes.toString("utf8", start, end));
      if (typeof event.type === "string" && typeof event.run === "string") events.push(event);
    } catch {
      // What it recorded is done again.
    }
    start = end + 1;
  }
  return events;
}

/** One run at a time may have it open. */
export function openLog(out: string): Log {
  const path = logPath(out);
  function guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (error instanceof UsageError) throw error;
      throw new UsageError(`${path} cannot be written: ${messageOf(error)}. Make room, or give --out another folder.`);
    }
  }
  guarded(() => mkdirSync(dirname(path), { recursive: true }));
  const unlock = guarded(() => lockLog(dirname(path)));
  try {
    const file = guarded(() => openSync(path, "a"));
    const bytes = guarded(() => readFileSync(path));
    let isTorn = bytes.length > 0 && bytes.at(-1) !== NEWLINE;
    return {
      earlier: parseLog(bytes),
      append: (event) =>
        guarded(() => {
          const line = `${isTorn ? "\n" : ""}${JSON.stringify(event)}\n`;
          isTorn = true;
          appendFileSync(file, line);
          isTorn = false;
          if (COSTLY.has(event.type)) fdatasyncSync(file);
        }),
      close() {
        closeSync(file);
        unlock();
      },
    };
  } catch (error) {
    unlock();
    throw error;
  }
}
