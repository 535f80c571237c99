// Bears out, or not, what the text of a test suggests: that its assertions examine only what it made itself.
import { callsIn } from "./fingerprint.ts";
import { productClock } from "./hits.ts";

export class OwnValuesWatch {
  holds = true;
  /** The product's clock as the running statement began, if that one must run no product code. */
  #quietSince: number | undefined;

  /** The last statement is over, and another may begin. */
  next(mustBeQuiet: boolean): void {
    if (this.#quietSince !== undefined && this.#quietSince !== productClock()) this.holds = false;
    this.#quietSince = mustBeQuiet ? productClock() : undefined;
  }

  askOf(mock: unknown, ownCalls: number): void {
    const [calls] = callsIn([mock]);
    if (typeof calls !== "number" || calls > ownCalls) this.holds = false;
  }
}
