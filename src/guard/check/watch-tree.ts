// Waits for the working tree to change. It asks git, so ignored files never count, and no folder needs a watcher.
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { headCommit } from "../../system/git.ts";
import { readStamp } from "../../system/stamp.ts";
import { listChanged } from "../change/working-tree.ts";

const LEAST_PAUSE_MILLISECONDS = 100;
/** In a large repository git is slow to answer, and asking must not take a core. */
const PAUSE_FACTOR = 4;

export function stampTree(root: string, out: string): string {
  const commit = headCommit(root) ?? "HEAD";
  const stamps = listChanged(root, commit, [out]).map((path) => `${path} ${readStamp(join(root, path))}`);
  return [commit, ...stamps].join("\n");
}

/** Gives the new stamp, or nothing once `signal` is aborted. */
export async function waitForChange(
  root: string,
  out: string,
  stamp: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  while (!signal.aborted) {
    const began = performance.now();
    const now = stampTree(root, out);
    if (now !== stamp) return now;
    await setTimeout(Math.max(LEAST_PAUSE_MILLISECONDS, PAUSE_FACTOR * (performance.now() - began)));
  }
  return undefined;
}
