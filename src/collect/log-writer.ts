import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { withRealFiles } from "./real-files.ts";
import type { LogRecord } from "./records.ts";

export type Log = (record: LogRecord) => void;

// Taken now: a test may mock any of them.
const close = closeSync;
const write = writeSync;
const { stringify } = JSON;

const newLog = (launch: string): string => join(launch, `${process.pid}-${Math.random().toString(36).slice(2)}.log`);

/** A whole log at once, for what a runner's own process has to say. */
export function logOnce(launch: string, ...records: LogRecord[]): void {
  writeFileSync(newLog(launch), records.map((record) => `${stringify(record)}\n`).join(""), { flag: "ax" });
}

/** A new log in a launch's folder. Each record is in the file when the call returns. */
export function openLog(launch: string): Log {
  const descriptor = openSync(newLog(launch), "ax");
  return (record) => {
    withRealFiles(() => write(descriptor, `${stringify(record)}\n`));
  };
}

/** For a process that opens one log after another. Records that come after `close` are dropped. */
export function closableLog(launch: string): { log: Log; close(): void } {
  const descriptor = withRealFiles(() => openSync(newLog(launch), "ax"));
  let isOpen = true;
  return {
    log(record) {
      if (isOpen) withRealFiles(() => write(descriptor, `${stringify(record)}\n`));
    },
    close() {
      if (isOpen) withRealFiles(() => close(descriptor));
      isOpen = false;
    },
  };
}
