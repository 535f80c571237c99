// Has each Node child leave V8's counters. Node writes those as a child ends by itself, so one that is about to be killed
// is asked for them first.
import childProcess from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import process from "node:process";
import workerThreads, { type Worker } from "node:worker_threads";
import { now } from "../probe/real-time.ts";
import { interceptChildren } from "./intercept.ts";
import { beganIn, countersIn, FLUSH_SIGNAL, runName } from "./layout.ts";

export interface Place {
  folder: string;
  preload: string;
  /** The ids of the folder's processes that lead to the one that is given this place. */
  above?: number[];
}

// Taken now: a test may mock any of them.
const { existsSync, readdirSync, rmSync, writeFileSync } = fs;
const { BroadcastChannel } = workerThreads;
const { apply, get, set } = Reflect;
const { wait } = Atomics;

/** A child that is busy gives no answer, and counts as not seen. */
const PATIENCE_MILLISECONDS = 1000;

const ENDS: unknown[] = [undefined, "SIGHUP", "SIGINT", "SIGKILL", "SIGTERM", 1, 2, 9, 15];

/** The objects whose functions are replaced besides those of `interceptChildren`. */
export const WATCHED_FOR_KILLS: object[] = [process, workerThreads.Worker.prototype];

/** Present while a process or thread is asked for its counters, and removed by it once they are written. */
export const requestPath = (folder: string, run: string): string => join(folder, `flush-${run}`);

function askForCounters(folder: string, run: string, send: () => boolean): void {
  if (!existsSync(join(beganIn(folder), run))) return;
  const request = requestPath(folder, run);
  writeFileSync(request, "");
  const pause = new Int32Array(new SharedArrayBuffer(4));
  const until = send() ? now() + PATIENCE_MILLISECONDS : 0;
  while (existsSync(request) && now() < until) wait(pause, 0, 0, 2);
  rmSync(request, { force: true });
}

const flushSignal = (): number => process.getBuiltinModule("node:os").constants.signals[FLUSH_SIGNAL];

/**
 * A shell or a package manager may stand between, so all the processes of the folder that are still there are asked.
 * This one could not answer itself, and those `above` it may be waiting for it.
 */
function flushProcesses({ folder, above = [] }: Place): void {
  if (process.platform === "win32" || !existsSync(beganIn(folder))) return;
  for (const run of readdirSync(beganIn(folder))) {
    const pid = Number.parseInt(run, 10);
    if (run === runName(pid, 0) && !above.includes(pid) && !existsSync(endedMark(folder, run)))
      askForCounters(folder, run, () => apply(get(process, "_kill"), process, [pid, flushSignal()]) === 0);
  }
}

/** Written as a process ends by itself, after which its id may be another's. */
export const endedMark = (folder: string, run: string): string => join(folder, `ended-${run}`);

function flushThread(folder: string, { threadId }: Worker): void {
  const run = runName(process.pid, threadId);
  askForCounters(folder, run, () => {
    const channel = new BroadcastChannel(requestPath(folder, run));
    channel.postMessage("");
    channel.close();
    return true;
  });
}

function before(host: object, name: string, first: (self: never, args: unknown[]) => void): void {
  const watched = new Proxy(get(host, name) as () => unknown, {
    apply(target, self, args) {
      try {
        first(self as never, args);
      } catch {
        // The child then counts as not seen.
      }
      return apply(target, self, args);
    },
  });
  set(host, name, watched);
}

/** The children that still run. */
export interface LivingChildren {
  folders(): string[];
  /** Asks them for their counters. */
  flush(): void;
  flushThreads(): void;
}

export function measureChildren(placeForNext: () => Place, unseen: () => void): LivingChildren {
  const running = new Map<{ pid?: number } | Worker, Place>();
  function flush(child: { pid?: number } | Worker): void {
    const place = running.get(child);
    if (!place || hasEnded(child)) return;
    if ("threadId" in child) flushThread(place.folder, child);
    else flushProcesses(place);
  }
  /** It is asked once: a process that has died and is not yet reaped would never answer. */
  function beforeEnd(child: { pid?: number } | Worker): void {
    flush(child);
    running.delete(child);
  }

  before(workerThreads.Worker.prototype, "terminate", beforeEnd);
  before(childProcess.ChildProcess.prototype, "kill", (child, [signal]) => ENDS.includes(signal) && beforeEnd(child));
  before(process, "_kill", (_, [pid, signal]) => {
    const child = [...running.keys()].find((each) => "pid" in each && each.pid === Math.abs(pid as number));
    if (child && ENDS.includes(signal)) beforeEnd(child);
  });
  interceptChildren<Place>({
    unseen,
    board() {
      const place = placeForNext();
      const started = (child: { pid?: number } | Worker): void => {
        for (const each of running.keys()) if (hasEnded(each)) running.delete(each);
        running.set(child, place);
      };
      return { preload: place.preload, message: place, env: { NODE_V8_COVERAGE: countersIn(place.folder) }, started };
    },
  });
  return {
    folders: () => [...running].flatMap(([child, { folder }]) => (hasEnded(child) ? [] : folder)),
    flush() {
      for (const child of running.keys()) flush(child);
    },
    flushThreads() {
      for (const child of running.keys()) if ("threadId" in child) flush(child);
    },
  };
}

function hasEnded(child: object): boolean {
  const { threadId, exitCode, signalCode } = child as { threadId?: number; exitCode?: unknown; signalCode?: unknown };
  return threadId === undefined ? exitCode !== null || signalCode !== null : threadId < 0;
}
