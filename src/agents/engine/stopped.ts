import type { Stop } from "../../model/words.ts";

/** Ends a run before its end. The same command resumes it. */
export class RunStopped extends Error {
  /** Null where the watchdog had no part in it. */
  readonly stop: Stop | null;
  readonly verdict: "FAIL" | "INCONCLUSIVE";

  constructor(reason: string, stop: Stop | null = null, verdict: "FAIL" | "INCONCLUSIVE" = "INCONCLUSIVE") {
    super(reason);
    this.stop = stop;
    this.verdict = verdict;
  }
}
