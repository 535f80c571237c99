import type { Unit } from "../plan/units.ts";
import type { Trial, TrialResult } from "./worker/protocol.ts";

export interface Outcome extends TrialResult {
  /** The worker died, with `broken` as the cause, or gave no answer in time. */
  lost?: "crashed" | "hung";
}

export interface Worker {
  /** After an outcome that is `lost`, it can only be closed. */
  run(trial: Trial, milliseconds: number): Promise<Outcome>;
  close(): Promise<void>;
}

/** How one runner's tests are run against mutants. */
export interface Engine {
  /** It can run tests again without loading them again. */
  reruns(unit: Unit): boolean;
  /** The project runs its test files one at a time. */
  serial: boolean;
  /** Units of one group can take turns in one worker. */
  groupOf(unit: Unit): string;
  /** Throws an EngineError where the runner does not come up. */
  start(unit: Unit): Promise<Worker>;
  close(): Promise<void>;
}

/** The tests of a unit cannot be run against mutants at all. */
export class EngineError extends Error {}
