import type { Stop } from "../../model/words.ts";
import type { Limits } from "../../system/watchdog.ts";
import { SIGNALS } from "../../system/watchdog.ts";

export interface LimitWatch {
  /** Its reason is a Stop. */
  signal: AbortSignal;
  alive(): void;
  /** Call about once a second. */
  checkClocks(): void;
  release(): void;
}

/** The watchdog's limits, for work that is spread over many processes. */
export function watchLimits({ cap = Infinity, stall = Infinity }: Limits, outer?: AbortSignal): LimitWatch {
  const controller = new AbortController();
  const stop = (why: Stop): void => controller.abort(why);
  const onSignal = (): void => stop("signal");
  const began = performance.now();
  let lastSign = began;
  for (const name of SIGNALS) process.on(name, onSignal);
  outer?.addEventListener("abort", onSignal);
  if (outer?.aborted) onSignal();
  return {
    signal: controller.signal,
    alive() {
      lastSign = performance.now();
    },
    checkClocks() {
      if (performance.now() - began >= cap * 1000) stop("cap");
      else if (performance.now() - lastSign >= stall * 1000) stop("stall");
    },
    release() {
      for (const name of SIGNALS) process.off(name, onSignal);
      outer?.removeEventListener("abort", onSignal);
    },
  };
}
