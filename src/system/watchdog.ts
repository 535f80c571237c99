import type { ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import spawn from "cross-spawn";
import { messageOf } from "../model/errors.ts";
import type { Stop } from "../model/words.ts";
import { atomicWrite } from "./atomic-write.ts";
import { describeTree, endTree, killOnWindows, killTree, processTree } from "./process-tree.ts";
import { tellReaper } from "./reaper.ts";
import { isWindows } from "./shell/quote.ts";

export { killTree };

export interface Limits {
  /** Seconds in all. */
  cap?: number;
  /** Seconds with no output and no call of `alive`. */
  stall?: number;
}

export interface WatchOptions extends Limits {
  cwd?: string;
  /** The whole environment. Default: ours. */
  env?: NodeJS.ProcessEnv;
  onOutput?: (chunk: Buffer, stream: "stdout" | "stderr") => void;
  /** Aborting stops it as a signal to this process does. */
  signal?: AbortSignal;
  /** Text for its standard input. Without it or `stdin`, the input is empty. */
  input?: string;
  stdin?: "inherit" | "pipe";
  /** Opens Node's message channel, on `child`. */
  ipc?: boolean;
  /** The command is a line for the system's shell. */
  shell?: boolean;
  /** Where to save the diagnostics, before anything is killed. */
  diagnosticsFile?: string;
  /** Seconds between SIGTERM and SIGKILL. Default: 2. */
  grace?: number;
}

export interface Ended {
  /** Null when a signal ended it. 127 or 126, as in a shell, when it could not be started. */
  code: number | null;
  signal: NodeJS.Signals | null;
  stop: Stop | null;
  /** The end of both streams. */
  lastOutput: string;
  /** Why it could not be started. */
  startError?: string;
  /** With a stop: the process tree and last output at that moment. */
  diagnostics?: string;
}

export interface Watched {
  /** Undefined when it could not be started. */
  pid: number | undefined;
  child: ChildProcess;
  /** A sign of life other than output: resets the stall clock. */
  alive(): void;
  /** Never rejects. When it settles, nothing that the command started is left running. */
  done: Promise<Ended>;
}

const KEPT_BYTES = 16_384;
export const LONGEST_TIMER = 2 ** 31 - 1;
const DRAIN_MILLISECONDS = 500;
export const SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"] as const;

interface Running {
  pid: number;
  mark: string;
  stop(why: Stop): void;
  kill(): void;
}
const running = new Set<Running>();

function stopAll(): void {
  for (const each of running) each.stop("signal");
}

function killAll(): void {
  for (const each of running) each.kill();
}

/** A child has its own process group, which Ctrl-C does not reach. So while any runs, we pass signals on. */
function track(each: Running): () => void {
  if (running.size === 0) {
    for (const name of SIGNALS) process.on(name, stopAll);
    process.on("exit", killAll);
  }
  running.add(each);
  tellReaper([...running]);
  return () => {
    running.delete(each);
    tellReaper([...running]);
    if (running.size > 0) return;
    for (const name of SIGNALS) process.off(name, stopAll);
    process.off("exit", killAll);
  };
}

function settlesWithin(promise: Promise<unknown>, milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds);
    void promise.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

export function describeStop(stop: Stop, { cap, stall }: Limits): string {
  if (stop === "signal") return "a signal told Proofline to stop";
  return stop === "cap" ? `the time cap${cap ? ` of ${cap} s` : ""} was reached` : `no sign of life for ${stall} s`;
}

function startErrorOf(command: string, error: NodeJS.ErrnoException): Pick<Ended, "code" | "startError"> {
  if (error.code === "ENOENT") return { code: 127, startError: `${command} was not found. Check its name and PATH.` };
  return { code: 126, startError: `${command} could not be started (${error.code}). Check that it is executable.` };
}

/** Runs a command under a time cap and a silence limit, and ends its whole tree with it. */
export function watch(command: string, args: readonly string[], options: WatchOptions = {}): Watched {
  const { cap, stall, input, grace = 2 } = options;
  const mark = `PROOFLINE_WATCH_${randomBytes(8).toString("hex")}`;
  const stdin = input === undefined ? (options.stdin ?? "ignore") : "pipe";
  const child = spawn(command, args, {
    cwd: options.cwd,
    env: { ...(options.env ?? process.env), [mark]: "1" },
    stdio: options.ipc ? [stdin, "pipe", "pipe", "ipc"] : [stdin, "pipe", "pipe"],
    detached: !isWindows,
    shell: options.shell,
  });
  const pid = child.pid ?? 0;
  const began = performance.now();
  let lastSign = began;
  let tail: Buffer = Buffer.alloc(0);
  let stopped: { stop: Stop; diagnostics: string; ending: Promise<void> } | undefined;
  let timer: NodeJS.Timeout | undefined;

  const alive = (): void => {
    lastSign = performance.now();
  };
  child.stdin?.on("error", () => {});
  if (input !== undefined) child.stdin?.end(input);
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.on("data", (chunk: Buffer) => {
      tail = Buffer.concat([tail, chunk.subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
      options.onOutput?.(chunk, stream);
      alive();
    });
  }

  const end = async (): Promise<void> => (isWindows ? killOnWindows(child) : endTree(pid, mark, grace));
  const kill = (): unknown => (isWindows ? killOnWindows(child) : killTree(pid, "SIGKILL", { mark }));

  function stop(why: Stop): void {
    if (stopped) return;
    let diagnostics = [
      `Command: ${[command, ...args].join(" ")}`,
      `Stopped after ${((performance.now() - began) / 1000).toFixed(1)} s: ${describeStop(why, options)}.`,
      `\nProcess tree:\n${describeTree(processTree(pid, { mark })) || pid}`,
      `\nLast output:\n${tail.toString() || "(none)"}\n`,
    ].join("\n");
    try {
      if (options.diagnosticsFile) atomicWrite(options.diagnosticsFile, diagnostics);
    } catch (error) {
      diagnostics += `This could not be saved: ${messageOf(error)}\n`;
    }
    stopped = { stop: why, diagnostics, ending: end() };
  }

  let exited = false;
  function checkClocks(): void {
    if (exited) return;
    const toCap = began + (cap ?? Infinity) * 1000 - performance.now();
    const toStall = lastSign + (stall ?? Infinity) * 1000 - performance.now();
    if (toCap <= 0) stop("cap");
    else if (toStall <= 0) stop("stall");
    // Output that arrived while this process was busy is read first, so that our own delay is no stall.
    else timer = setTimeout(() => setImmediate(checkClocks), Math.min(toCap, toStall, LONGEST_TIMER));
  }

  const closed = new Promise((resolve) => child.once("close", resolve));
  const exit = new Promise<Pick<Ended, "code" | "signal" | "startError">>((resolve) => {
    child.once("exit", (code, signal) => resolve({ code, signal }));
    // On Windows, cmd.exe starts before it turns out that the program is missing.
    child.on("error", (error: NodeJS.ErrnoException) => {
      if (pid === 0 || error.code === "ENOENT") resolve({ signal: null, ...startErrorOf(command, error) });
    });
  });
  const abort = (): void => stop("signal");
  const untrack = track({ pid, mark, stop, kill });
  options.signal?.addEventListener("abort", abort);
  if (options.signal?.aborted) abort();
  checkClocks();

  const done = exit.then(async (ending): Promise<Ended> => {
    exited = true;
    clearTimeout(timer);
    // What it left in the background may hold the pipes open for ever, or may have a last line to write.
    await settlesWithin(closed, DRAIN_MILLISECONDS);
    await (stopped?.ending ?? end());
    await settlesWithin(closed, DRAIN_MILLISECONDS);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
    options.signal?.removeEventListener("abort", abort);
    untrack();
    return { ...ending, stop: stopped?.stop ?? null, lastOutput: tail.toString(), diagnostics: stopped?.diagnostics };
  });
  return { pid: child.pid, child, alive, done };
}
