import { stripVTControlCharacters } from "node:util";
import type { Ended } from "../system/watchdog.ts";
import { relativeTo } from "./test-error.ts";

const LINES_OF_OUTPUT = 15;
/** A shell reports a child that a signal ended as 128 plus its number. These are abort, kill, segfault and terminate. */
const KILLED = new Set([134, 137, 139, 143]);

export function lastLines({ lastOutput, startError }: Ended, root: string): string {
  const lines = relativeTo(root, stripVTControlCharacters(startError ?? lastOutput)).split("\n");
  return lines
    .filter((line) => line.trim() && !/^\s+at /.test(line))
    .slice(-LINES_OF_OUTPUT)
    .join("\n");
}

/** Why the exit code of a shell line says nothing of its tests, if it does not. */
export function whyNoResult({ code, signal, stop }: Ended): string | undefined {
  if (stop) return "was stopped";
  if (code === 126 || code === 127) return `could not be started (exit code ${code})`;
  return code === null || KILLED.has(code) ? `was killed (${signal ?? `exit code ${code}`})` : undefined;
}

/** What is left of a cap, in seconds, for work that began at this `performance.now()`. */
export function capLeft(cap: number | undefined, began: number): number | undefined {
  return cap && Math.max(0.001, cap - (performance.now() - began) / 1000);
}
