// A process, and not a thread: native code that overflows its stack, or one allocation past the heap's limit, ends every
// thread of the process that it happens in.
import { fork } from "node:child_process";
import { distPath } from "../../system/package-files.ts";
import { Problem } from "../http/problem.ts";
import type { Settings } from "../settings.ts";

export interface Question {
  name: string;
  input: unknown;
}

export interface Usage {
  cpuSeconds: number;
  residentBytes: number;
}

interface Failure {
  message: string;
  stack?: string;
  code?: string;
  status?: number;
}

export type Result = { output: unknown } | { error: Failure };
export type Answer = Result & { usage: Usage };

/** A call cost its process its life. The message lacks its subject: "took longer than…". */
export class OverLimit extends Error {
  readonly code = "OVER_LIMIT";
}

/** For `catch`, where the caller can do without the answer. */
export function undefinedIfOverLimit(error: unknown): undefined {
  if (!(error instanceof OverLimit)) throw error;
}

export interface ComputeProcess {
  /** One at a time, so that a process that ends takes only the call that ended it. */
  ask(question: Question): Promise<unknown>;
  /** As of its last answer. */
  usage: Usage;
  hasEnded: boolean;
  end(): Promise<void>;
}

export function shuttingDown(): Problem {
  return new Problem(503, "The service is shutting down. Try again shortly.");
}

function errorOf({ message, status, ...rest }: Failure): Error {
  return status ? new Problem(status as Problem["status"], message) : Object.assign(new Error(message), rest);
}

/** Without these, glibc keeps the large buffers that a call has freed, in a pool for each thread. Others ignore them. */
const ALLOCATOR = { MALLOC_ARENA_MAX: "2", MALLOC_MMAP_THRESHOLD_: "131072" };

export function startProcess(settings: Settings): ComputeProcess {
  // What V8 prints as it dies has no place in a log of JSON lines.
  const child = fork(distPath("service/compute-main.js"), {
    env: { ...ALLOCATOR, ...process.env },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  let waiting: { resolve(output: unknown): void; reject(error: unknown): void } | undefined;
  const ready = new Promise((resolve, reject) => {
    waiting = { resolve, reject };
  });
  const exited = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
  let isReady = false;

  function lose(error: Error): void {
    started.hasEnded = true;
    child.kill("SIGKILL");
    waiting?.reject(error);
  }

  child.on("error", lose);
  child.on("exit", (code, signal) =>
    lose(
      isReady
        ? new OverLimit("took more memory than the service has.")
        : new Problem(503, `The service could not start a process (${signal ?? code}). Try again shortly.`),
    ),
  );
  child.on("message", (answer: Answer) => {
    started.usage = answer.usage;
    if ("output" in answer) waiting?.resolve(answer.output);
    else if (isReady) waiting?.reject(errorOf(answer.error));
    else lose(errorOf(answer.error));
    isReady = true;
  });
  // A message that cannot be sent has an exit to follow, which says why.
  const send = (message: object): unknown => child.send(message, () => {});
  send(settings);

  const started: ComputeProcess = {
    usage: { cpuSeconds: 0, residentBytes: 0 },
    hasEnded: false,
    async ask(question) {
      await ready;
      const { computeSeconds } = settings;
      const late = (): void => lose(new OverLimit(`took longer than the limit of ${computeSeconds} s.`));
      const timer = setTimeout(late, computeSeconds * 1000);
      return new Promise((resolve, reject) => {
        waiting = { resolve, reject };
        send(question);
      }).finally(() => clearTimeout(timer));
    },
    async end() {
      lose(shuttingDown());
      await exited;
    },
  };
  return started;
}
