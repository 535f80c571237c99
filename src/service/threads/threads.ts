import { Worker } from "node:worker_threads";
import { distPath } from "../../system/package-files.ts";
import { Problem } from "../http/problem.ts";
import type { Settings } from "../settings.ts";
import type { JobName, Lane, Work } from "./work.ts";

export interface Question {
  name: JobName;
  input: unknown;
}
export type Answer =
  { output: unknown } | { error: { message: string; stack?: string; code?: string; status?: number } };

function errorOf({ message, status, ...rest }: Extract<Answer, { error: unknown }>["error"]): Error {
  return status ? new Problem(status as Problem["status"], message) : Object.assign(new Error(message), rest);
}

/** One job at a time, so a thread that runs out of memory takes only the job that did it. The next starts a new one. */
function createLane(settings: Settings): { ask(question: Question): Promise<unknown>; close(): Promise<void> } {
  let thread: Worker | undefined;
  let waiting: { resolve(output: unknown): void; reject(error: unknown): void } | undefined;
  let last: Promise<unknown> = Promise.resolve();
  let closed = false;

  function start(): Worker {
    const started = new Worker(distPath("service/threads/thread.js"), { workerData: settings });
    const lost = (error: unknown): void => {
      if (thread !== started) return;
      thread = undefined;
      waiting?.reject(error);
    };
    started.on("message", (answer: Answer) =>
      "error" in answer ? waiting?.reject(errorOf(answer.error)) : waiting?.resolve(answer.output),
    );
    return started.on("error", lost).on("exit", () => lost(new Error("The working thread ended.")));
  }

  function askNow(question: Question): Promise<unknown> {
    if (closed) throw new Problem(503, "The service is shutting down. Try again shortly.");
    return new Promise((resolve, reject) => {
      waiting = { resolve, reject };
      thread ??= start();
      thread.postMessage(question);
    });
  }

  return {
    ask(question) {
      const answer = last.then(() => askNow(question));
      last = answer.then(
        () => {},
        () => {},
      );
      return answer;
    },
    async close() {
      closed = true;
      await thread?.terminate();
    },
  };
}

/** A lane's thread starts with its first job. */
export function threadedWork(settings: Settings): Work {
  const lanes: Record<Lane, ReturnType<typeof createLane>> = {
    light: createLane(settings),
    reading: createLane(settings),
    analysing: createLane(settings),
  };
  return {
    run: (lane, name, input) => lanes[lane].ask({ name, input }) as never,
    close: async () => void (await Promise.all(Object.values(lanes).map((lane) => lane.close()))),
  };
}
