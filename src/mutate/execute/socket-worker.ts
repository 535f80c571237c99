// The scheduler's end of the connection to a worker in a runner's process.
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { type Ended, killTree } from "../../system/watchdog.ts";
import type { TestFile } from "../plan/test-files.ts";
import { EngineError, type Worker } from "./engine.ts";
import type { Sandbox } from "./sandbox.ts";
import type { TrialResult } from "./worker/protocol.ts";
import { socketFor } from "./worker/protocol.ts";

const START_MILLISECONDS = 180_000;

export function describeExit({ startError, lastOutput, code, signal }: Ended): string {
  const output = stripVTControlCharacters(lastOutput).trim().slice(-500);
  return startError ?? `its process ended (${signal ?? `exit ${code}`})${output ? `: ${output}` : ""}`;
}

/** Undefined when the time runs out first. */
export async function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  // An answer that arrived while this process was busy is read first.
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => setImmediate(resolve, undefined), Math.min(milliseconds, 2 ** 31 - 1));
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

export interface Launched {
  /** Settles, with the reason, when the process is gone. */
  ended: Promise<string>;
  stop?(): void;
}

/** `launch` starts a process that calls in. */
export async function startSocketWorker(sandbox: Sandbox, testFile: TestFile, launch: () => Launched): Promise<Worker> {
  const server = createServer().listen(socketFor(sandbox.setup, join(sandbox.root, testFile.path), testFile.project));
  await once(server, "listening");
  const connected = once(server, "connection").then(([socket]) => socket as Socket);
  const { ended, stop } = launch();
  const socket = await within(START_MILLISECONDS, Promise.race([connected, ended]));
  server.close();
  if (typeof socket !== "object") {
    stop?.();
    sandbox.signal.throwIfAborted();
    throw new EngineError(`The runner did not start for ${testFile.path}: ${socket ?? "it gave no answer"}`);
  }

  const crashed: TrialResult = { tests: [], steps: 0, lost: "crashed", broken: "its process ended" };
  let pid: number | undefined;
  let answer: ((outcome: TrialResult) => void) | undefined;
  socket.on("error", () => {}).on("close", () => answer?.(crashed));
  createInterface({ input: socket })
    .on("error", () => {})
    .on("line", (line) => {
      if (pid === undefined) pid = Number(line);
      else if (!socket.readableEnded) answer?.(JSON.parse(line) as TrialResult);
    });

  async function close(): Promise<void> {
    if (pid && !(socket as Socket).destroyed) killTree(pid, "SIGKILL");
    (socket as Socket).destroy();
    stop?.();
    // Its ports and files are free only once it is gone.
    await within(5000, ended);
  }
  sandbox.signal.addEventListener("abort", close);

  return {
    async run(trial, milliseconds) {
      if (socket.destroyed) return crashed;
      const answered = new Promise<TrialResult>((resolve) => (answer = resolve));
      socket.write(`${JSON.stringify(trial)}\n`);
      return (await within(milliseconds, answered)) ?? { tests: [], steps: 0, lost: "hung" };
    },
    async close() {
      sandbox.signal.removeEventListener("abort", close);
      await close();
    },
  };
}
