// Runs the command once for each owner file, and keeps what each left.
import { join } from "node:path";
import type { Stop } from "../../model/words.ts";
import { environmentFor } from "../../system/shell/quote.ts";
import { type Ended, watch } from "../../system/watchdog.ts";
import { capLeft, whyNoResult } from "../ending.ts";
import type { CollectRequest } from "../request.ts";
import { eachCommand, numbered } from "./command.ts";
import { clearPlace } from "./coverage-file.ts";

export interface EachPlan {
  each: string;
  coverage: string;
  jobs: number;
}

export interface FileRun {
  file: string;
  /** Where its coverage was to be, as the user wrote it. */
  coverage: string;
  /** Absent for a file that a stopped run never reached. */
  ended?: Ended;
  milliseconds?: number;
  /** Our copy of its coverage, if it left any. */
  kept?: string;
}

export function outcomeOf({ ended }: FileRun): "passed" | "failed" | "no-result" {
  if (!ended || whyNoResult(ended)) return "no-result";
  return ended.code === 0 ? "passed" : "failed";
}

export async function runFiles(
  request: CollectRequest,
  { each, coverage, jobs }: EachPlan,
  files: string[],
  work: string,
): Promise<{ runs: FileRun[]; stop: Stop | null }> {
  const { root, cap, stall, diagnosticsFile } = request;
  const began = performance.now();
  const env = environmentFor(root);
  const stopper = new AbortController();
  const runs = files.map((file, index): FileRun => ({ file, coverage: numbered(coverage, index + 1) }));
  const waiting = runs.entries();
  const tests = { passed: 0, failed: 0, skipped: 0, "no-result": 0 };
  let ended = 0;
  let stop = null as Stop | null;

  async function runOne(run: FileRun, n: number): Promise<void> {
    const kept = join(work, `coverage-${n}`);
    const line = eachCommand(each, run.file, n, coverage);
    const take = clearPlace(root, run.coverage, kept);
    const from = performance.now();
    const limits = { cap: capLeft(cap, began), stall, diagnosticsFile, signal: stopper.signal };
    run.ended = await watch(line, [], { shell: true, cwd: root, env, ...limits }).done;
    run.milliseconds = Math.round(performance.now() - from);
    if (take()) run.kept = kept;
    stop ??= run.ended.stop;
    tests[outcomeOf(run)]++;
    request.progress?.({ runner: "each", files: { ended: ++ended, all: files.length }, tests });
  }

  async function lane(): Promise<void> {
    try {
      for (const [index, run] of waiting) if (!stopper.signal.aborted && !stop) await runOne(run, index + 1);
      if (stop) stopper.abort();
    } catch (error) {
      stopper.abort();
      throw error;
    }
  }
  // Every lane ends before an error is passed on, so that no command outlives the run.
  const lanes = await Promise.allSettled(Array.from({ length: Math.min(jobs, files.length) }, lane));
  for (const each of lanes) if (each.status === "rejected") throw each.reason;
  return { runs, stop };
}
