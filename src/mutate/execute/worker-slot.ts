import { join } from "node:path";
import type { TestFile } from "../plan/test-files.ts";
import type { Engine, Worker } from "./engine.ts";
import type { Trial, TrialResult } from "./worker/protocol.ts";

export type TrialOptions = Omit<Trial, "file">;

/** One core's worth of work: a worker that is replaced when it is lost, too large or of the wrong group. */
export interface WorkerSlot {
  reruns(testFile: TestFile): boolean;
  /** Rejects once the run is told to stop, so that a worker that we ended never reads as a kill. */
  run(testFile: TestFile, options: TrialOptions, milliseconds: number): Promise<TrialResult>;
  /** Whether the worker has run any trial, and so might hold state. */
  isUsed(): boolean;
  /** Ends the worker. The next trial gets a new process. */
  closeWorker(): Promise<void>;
}

/** For a worker's first load of a file, which has to transform it and all that it imports. */
const FIRST_LOAD_MILLISECONDS = 60_000;

export function createWorkerSlot(
  root: string,
  engine: Engine,
  workerId: number,
  signal: AbortSignal,
  onTrial: () => void,
): WorkerSlot {
  let current: { worker: Worker; group: string; seen: Set<TestFile> } | undefined;

  async function closeWorker(): Promise<void> {
    const worker = current?.worker;
    current = undefined;
    await worker?.close();
  }

  return {
    reruns: engine.reruns,
    closeWorker,
    isUsed: () => current !== undefined,
    async run(testFile, options, milliseconds) {
      const group = engine.groupOf(testFile);
      if (current?.group !== group) await closeWorker();
      signal.throwIfAborted();
      current ??= { worker: await engine.start(testFile), group, seen: new Set() };
      const allowance = current.seen.has(testFile) ? 0 : FIRST_LOAD_MILLISECONDS;
      current.seen.add(testFile);
      const outcome = await current.worker.run(
        { ...options, workerId, file: join(root, testFile.path) },
        milliseconds + allowance,
      );
      signal.throwIfAborted();
      onTrial();
      if (outcome.lost || outcome.needsRestart) await closeWorker();
      return outcome;
    },
  };
}
