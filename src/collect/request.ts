import type { Config } from "../model/config.ts";
import type { Shard } from "../model/primitives.ts";
import type { Outcome, RunnerName } from "../model/words.ts";
import type { Limits } from "../system/watchdog.ts";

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
  /** Gets a line on each runner that was picked, before it starts. */
  announce?: (line: string) => void;
}
