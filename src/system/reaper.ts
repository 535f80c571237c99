// `kill -9` gives this process no chance to end what it started. So a small shell waits on a pipe from it, and is told
// what is running. If the pipe closes with something still on the list, `reaper.entry.ts` ends that.
// Windows needs none of this: Node puts its children in a job, which ends with it.
import { type ChildProcess, spawn } from "node:child_process";
import { isDeno } from "./node-path.ts";
import { distPath } from "./package-files.ts";
import { isWindows } from "./shell/quote.ts";

const WAIT = 'while read -r line; do trees=$line; done; [ -z "$trees" ] || exec "$@" $trees';

let reaper: ChildProcess | undefined;

function startReaper(): ChildProcess {
  const command = [
    process.execPath,
    ...(isDeno ? ["run", "-A", "--no-config"] : []),
    distPath("system/reaper.entry.js"),
  ];
  // A group of its own, as ours may be killed whole.
  const child = spawn("/bin/sh", ["-c", WAIT, "proofline-reaper", ...command], {
    cwd: "/",
    env: { ...process.env, NODE_OPTIONS: undefined },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.on("error", () => {}).unref();
  child.stdin?.on("error", () => {});
  return child;
}

/** Replaces the list of the trees to end if this process dies. */
export function tellReaper(trees: readonly { pid: number; mark: string }[]): void {
  if (isWindows) return;
  reaper ??= startReaper();
  const words = trees.filter(({ pid }) => pid > 1).map(({ pid, mark }) => `${pid}:${mark}`);
  reaper.stdin?.write(`${words.length > 0 ? [process.pid, ...words].join(" ") : ""}\n`);
}
