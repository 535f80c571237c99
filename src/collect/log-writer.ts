import { openSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { LogRecord } from "./records.ts";

export type Log = (record: LogRecord) => void;

// Taken now: a test may mock any of them.
const [write, stringify] = [writeSync, JSON.stringify];

/** A new log in a launch's folder. Each record is in the file when the call returns. */
export function openLog(launch: string): Log {
  const descriptor = openSync(join(launch, `${process.pid}-${Math.random().toString(36).slice(2)}.log`), "ax");
  return (record) => {
    write(descriptor, `${stringify(record)}\n`);
  };
}
