import { join } from "node:path";
import type { Unit } from "../plan/units.ts";
import type { Engine, Outcome, Worker } from "./engine.ts";
import type { Trial } from "./worker/protocol.ts";

export type Order = Omit<Trial, "file">;

/** One core's worth of work: a worker that is replaced when it is lost, worn or of the wrong group. */
export interface Lane {
  reruns(unit: Unit): boolean;
  /** Rejects once the run is told to stop, so that a worker that we ended never reads as a kill. */
  run(unit: Unit, order: Order, milliseconds: number): Promise<Outcome>;
  /** Whether the worker has run any trial, and so might hold state. */
  isUsed(): boolean;
  /** Ends the worker. The next trial gets a new process. */
  retire(): Promise<void>;
}

/** For a worker's first load of a file, which has to transform it and all that it imports. */
const FIRST_LOAD_MILLISECONDS = 60_000;

export function createLane(root: string, engine: Engine, slot: number, signal: AbortSignal, onTrial: () => void): Lane {
  let current: { worker: Worker; group: string; seen: Set<Unit> } | undefined;

  async function retire(): Promise<void> {
    const worker = current?.worker;
    current = undefined;
    await worker?.close();
  }

  return {
    reruns: engine.reruns,
    retire,
    isUsed: () => current !== undefined,
    async run(unit, order, milliseconds) {
      const group = engine.groupOf(unit);
      if (current?.group !== group) await retire();
      signal.throwIfAborted();
      current ??= { worker: await engine.start(unit), group, seen: new Set() };
      const allowance = current.seen.has(unit) ? 0 : FIRST_LOAD_MILLISECONDS;
      current.seen.add(unit);
      const outcome = await current.worker.run(
        { ...order, slot, file: join(root, unit.path) },
        milliseconds + allowance,
      );
      signal.throwIfAborted();
      onTrial();
      if (outcome.lost || outcome.worn) await retire();
      return outcome;
    },
  };
}
