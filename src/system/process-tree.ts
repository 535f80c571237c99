// Finds and ends the processes that descend from one that we started, and no others.

import { type ChildProcess, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export interface Process {
  pid: number;
  parent: number;
  group: number;
  /** As `ps` prints it: R running, S sleeping, T stopped… */
  state: string;
  /** With the pid, identifies it, since pids are reused. Zero where the system does not say. */
  started: number;
  command: string;
}

/** What ties a process to its starter once the link through its parent is gone. */
export interface Lineage {
  /** The name of an environment variable that only this tree inherited. */
  mark?: string;
  /** Members seen earlier. */
  known?: readonly Process[];
}

function readProc(pid: number | string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

function fromProc(): Process[] {
  try {
    return readdirSync("/proc").flatMap((name) => {
      const [, command = "", rest] = (/^\d+$/.test(name) && /\((.*)\) (.*)/s.exec(readProc(name, "stat"))) || [];
      if (!rest) return [];
      const fields = rest.split(" ");
      const [state = "", parent, group] = fields;
      return { pid: +name, parent: Number(parent), group: Number(group), state, started: Number(fields[19]), command };
    });
  } catch {
    return [];
  }
}

function fromPs(): Process[] {
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=,ppid=,pgid=,state=,command="], { encoding: "utf8" });
  return [...(stdout ?? "").matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.*)$/gm)].map(
    ([, pid, parent, group, state = "", command = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      state,
      started: 0,
      command,
    }),
  );
}

/** The living members of the tree under `pid`: its descendants, its process group, and daemons that left both. */
export function processTree(pid: number, { mark, known = [] }: Lineage = {}): Process[] {
  if (process.platform === "win32" || !(pid > 1)) return [];
  const listed = fromProc();
  const all = listed.length > 0 ? listed : fromPs();
  const byPid = new Map(all.map((each) => [each.pid, each]));
  const ourStart = byPid.get(process.pid)?.started ?? 0;
  const isOlder = (each?: Process): boolean => !each || (each.started <= ourStart && each.pid !== process.pid);
  // A daemon is adopted by a process older than we are, so only such orphans need a look at their environment.
  const isMarked = (each: Process): boolean =>
    mark !== undefined &&
    !isOlder(each) &&
    isOlder(byPid.get(each.parent)) &&
    readProc(each.pid, "environ").includes(`${mark}=`);
  const wasSeen = (each: Process): boolean => known.some((old) => old.pid === each.pid && old.started === each.started);
  const tree = new Set(all.filter((each) => each.pid === pid || each.group === pid || wasSeen(each) || isMarked(each)));
  for (const member of tree) for (const each of all) if (each.parent === member.pid) tree.add(each);
  return [...tree].filter((each) => each.pid !== process.pid && !each.state.startsWith("Z"));
}

/** One line a process, children indented under their parent. */
export function describeTree(tree: readonly Process[]): string {
  const lines = (each: Process, depth: number): string[] => {
    const command = Buffer.from(readProc(each.pid, "cmdline"), "latin1").toString() || each.command;
    return [
      `${"  ".repeat(depth)}${each.pid} [${each.state}] ${command.replace(/[\0\s]+/g, " ").slice(0, 300)}`.trimEnd(),
      ...tree.filter((child) => child.parent === each.pid).flatMap((child) => lines(child, depth + 1)),
    ];
  };
  const tops = tree.filter((each) => !tree.some((other) => other.pid === each.parent));
  return tops.flatMap((top) => lines(top, 0)).join("\n");
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It ended by itself in the meantime.
  }
}

/** Signals a process that we started, and all under it. On Windows it must still be running. Gives those that were signalled. */
export function killTree(pid: number, signal: NodeJS.Signals = "SIGKILL", lineage: Lineage = {}): Process[] {
  if (!(pid > 1)) return [];
  if (process.platform === "win32") {
    killOnWindows({ pid, exitCode: null, signalCode: null });
    return [];
  }
  const tree = processTree(pid, lineage);
  // The group first: that also reaches a member that was forked after the list was made.
  send(-pid, signal);
  for (const member of tree) if (member.group !== pid) send(member.pid, signal);
  return tree;
}

/** Asks the tree to end, and kills what is left of it after `grace` seconds. */
export async function endTree(pid: number, mark: string, grace: number): Promise<void> {
  const lineage: Lineage = { mark, known: killTree(pid, "SIGTERM", { mark }) };
  const deadline = performance.now() + grace * 1000;
  for (let pause = 5; lineage.known?.length && performance.now() < deadline; pause = Math.min(pause * 2, 100)) {
    await sleep(pause);
    lineage.known = processTree(pid, lineage);
  }
  // More than once, as a process outside the group may fork between being listed and being killed.
  for (let tries = 0; tries < 20; tries++) {
    lineage.known = killTree(pid, "SIGKILL", lineage);
    if (lineage.known.length === 0) return;
    await sleep(10);
  }
}

/**
 * Windows hands an ended process's id to the next one at once, so only a child that still runs is named to taskkill.
 * It has no gentler signal.
 */
export function killOnWindows(
  { pid, exitCode, signalCode }: Pick<ChildProcess, "pid" | "exitCode" | "signalCode">,
  run: (command: string, args: string[]) => unknown = spawnSync,
): void {
  if (pid && exitCode === null && signalCode === null) run("taskkill", ["/pid", String(pid), "/t", "/f"]);
}
