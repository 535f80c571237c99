// A runner's timeout is a timer, so it never fires inside a synchronous loop. The probes in that loop end it instead.
import type { Log } from "../log-writer.ts";
import { checkAtEveryPoint } from "./hits.ts";
import { now, setImmediate } from "./real-time.ts";

/** For code with no timeout of its own, such as a module's top level. */
const BUSY_LIMIT = 30_000;
const NO_TIMEOUT_BUSY_LIMIT = 300_000;
/** Such code may be blocked for a good reason, as in a build through `execSync`. */
const SILENCE_LIMIT = 600_000;
const GRACE = 5000;

export class BusyLoopGuard {
  #limit = BUSY_LIMIT;
  #busySince: number | undefined;
  #announced = 0;
  #error: Error | undefined;
  readonly #log: Log;
  readonly #onTrip: () => void;

  constructor(log: Log, onTrip: () => void) {
    this.#log = log;
    this.#onTrip = onTrip;
  }

  /** The code that begins now has this timeout; none given means that it is outside any test or hook. */
  allow(timeout?: number): void {
    const bounded = timeout !== undefined && timeout > 0 && Number.isFinite(timeout);
    // Twice the timeout: a test that is only slow should end by itself, and fail as it would without us.
    this.#limit = bounded ? 2 * timeout + 1000 : timeout === undefined ? BUSY_LIMIT : NO_TIMEOUT_BUSY_LIMIT;
    this.release();
    const milliseconds = bounded
      ? this.#limit + 2 * GRACE
      : timeout === undefined
        ? SILENCE_LIMIT
        : Number.MAX_SAFE_INTEGER;
    // The deadline in the log moves only when it is well off, as this runs before every hook.
    const wanted = now() + milliseconds;
    if (wanted - GRACE < this.#announced && this.#announced < wanted + 4 * GRACE) return;
    this.#announced = wanted;
    this.#log({ type: "deadline", milliseconds });
  }

  release(): void {
    this.#busySince = undefined;
    this.#error = undefined;
    checkAtEveryPoint(false);
  }

  /** Many probes have been hit since the event loop last turned. */
  get isBusy(): boolean {
    return this.#busySince !== undefined;
  }

  /** Throws once the event loop has been held for longer than the limit, and from then on until released. */
  check(): void {
    if (this.#error) throw this.#error;
    if (this.#busySince === undefined) {
      this.#busySince = now();
      setImmediate(() => this.release()).unref();
    } else if (now() - this.#busySince > this.#limit) {
      this.#onTrip();
      this.#error = new Error(`Timed out: Proofline ended a loop that had been busy for ${this.#limit} ms.`);
      checkAtEveryPoint(true);
      throw this.#error;
    }
  }
}
