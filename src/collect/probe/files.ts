// A result can reach a test through a file: one that changed during the run, and not by the hand of test code.

import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { contact } from "./contacts.ts";
import { isMock } from "./fingerprint.ts";
import { productClock } from "./hits.ts";

const stat = statSync;
/** Files are stamped by a coarser clock than the process's. */
const SLACK_MILLISECONDS = 20;
/** The paths that test code wrote, each with the product's clock then. */
const written = new Map<string, number>();
let runBegan = performance.timeOrigin;

/** A global setup may have run the product before this process began. */
export function noteLaunch(folder: string): void {
  runBegan = Math.min(runBegan, timeOf(folder, "birthtimeMs") || runBegan);
}

function timeOf(path: string, field: "birthtimeMs" | "mtimeMs"): number | undefined {
  try {
    return stat(path)[field];
  } catch {
    return undefined;
  }
}

export function accessFile(given: unknown, isWrite: boolean, callee: unknown): void {
  const url = (given as URL | undefined)?.protocol === "file:" ? (given as URL).href : undefined;
  if (isMock(callee) || (typeof given !== "string" && !url)) return;
  const path = url ? fileURLToPath(url) : resolve(given as string);
  if (isWrite) written.set(path, productClock());
  else if (written.get(path) !== productClock()) {
    // That a file is gone shows in its folder.
    const changed = timeOf(path, "mtimeMs") ?? timeOf(dirname(path), "mtimeMs") ?? 0;
    if (changed > runBegan - SLACK_MILLISECONDS) contact("read-file");
  }
}
