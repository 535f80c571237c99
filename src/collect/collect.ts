import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Config, rulesOf } from "../model/config.ts";
import type { Evidence } from "../model/evidence.ts";
import type { Shard } from "../model/primitives.ts";
import { DEFAULT_SUITE, evidenceOf, sealPart } from "../model/union.ts";
import type { Outcome, RunnerName, Stop } from "../model/words.ts";
import { headCommit } from "../system/git.ts";
import type { Limits } from "../system/watchdog.ts";
import { Coverage } from "./assemble/coverage.ts";
import { factsOf } from "./assemble/facts.ts";
import { Journal } from "./assemble/journal.ts";
import { inventoryOf } from "./inventory.ts";
import { runJob } from "./launch.ts";
import { node } from "./node/adapter.ts";
import type { Settings } from "./settings.ts";
import { vitest } from "./vitest/adapter.ts";

export interface Progress {
  runner: string;
  files: { ended: number; all: number };
  tests: Readonly<Record<Outcome, number>>;
}

export interface CollectRequest extends Limits {
  /** A real path. */
  root: string;
  config: Config;
  runner?: RunnerName;
  /** For the runner. */
  args?: string[];
  shard?: Shard;
  suite?: string;
  attempt?: number;
  /** Run just these test files. An empty list rightly runs none. */
  only?: string[];
  trace?: string;
  diagnosticsFile?: string;
  progress?: (progress: Progress) => void;
}

export interface Collected {
  evidence: Evidence;
  /** Why the watchdog ended the run, if it did. The evidence holds the results so far. */
  stop: Stop | null;
}

/** Runs the suite once, and gives what happened. */
export async function collect(request: CollectRequest): Promise<Collected> {
  const { root, config, args = [], shard, only, trace, cap, stall, diagnosticsFile } = request;
  const runner = request.runner === "node" ? node : vitest;
  const inventory = inventoryOf(root, config);
  const work = realpathSync(mkdtempSync(join(tmpdir(), "proofline-")));
  try {
    const settings: Settings = {
      root,
      modules: join(work, "modules"),
      sources: [...inventory.sources.keys()],
      ownerFiles: inventory.ownerFiles,
      conventions: config.conventions,
      shard,
      only: only?.map((file) => ({ file })),
      trace,
    };
    const coverage = new Coverage(inventory, settings.modules);
    const journal = new Journal(coverage);
    const onProgress = (): void => {
      const selected = [...journal.specs.values()].filter((entry) => entry.selected);
      const files = { ended: selected.filter((entry) => entry.state === "ended").length, all: selected.length };
      request.progress?.({ runner: runner.name, files, tests: journal.counts });
    };
    const stop = await runJob({
      runner,
      cwd: root,
      args,
      settings,
      work,
      journal,
      cap,
      stall,
      diagnosticsFile,
      onProgress,
    });

    const { facts, sources } = factsOf(inventory, coverage, journal, stop !== null);
    const part = sealPart({
      ...facts,
      suite: request.suite ?? DEFAULT_SUITE,
      shard: shard ?? null,
      attempt: request.attempt ?? 1,
      tools: [runner.name],
      origin: only ? "changed" : "run",
      commit: headCommit(root),
      rules: rulesOf(config),
    });
    return { evidence: evidenceOf([part], sources), stop };
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
