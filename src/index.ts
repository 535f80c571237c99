// The package's API. It is small on purpose: all that is exported here must keep working in every later release.
import { analyse } from "./analyse/analyse.ts";
import { collect } from "./collect/collect.ts";
import { hasConfig, loadConfig } from "./config/load.ts";
import { readInputs } from "./formats/read.ts";
import { rulesOf } from "./model/config.ts";
import type { Report } from "./model/report.ts";
import { RUNNERS, type RunnerName } from "./runners/index.ts";
import { rootOf } from "./system/project-root.ts";

export type { Finding, Report } from "./model/report.ts";

export interface ReportOptions {
  /** The project's folder. Default: the current one. */
  root?: string;
}

export interface RunOptions extends ReportOptions {
  /** Default: detected. */
  runner?: RunnerName;
  /** For the runner, such as test files. */
  args?: string[];
}

/** Runs the suite once, as `proofline run` does, and writes no report. It rejects only where that would exit 2. */
export async function run({ runner, args, ...options }: RunOptions = {}): Promise<Report> {
  const root = rootOf(options);
  const { evidence, stop } = await collect({ runners: RUNNERS, root, config: loadConfig(root), runner, args });
  return analyse(evidence, { stop: stop ?? undefined }).report;
}

/** Merges coverage or evidence files, as `proofline report` does, and writes no report. */
export async function report(files: string[], options: ReportOptions = {}): Promise<Report> {
  const root = rootOf(options);
  const config = hasConfig(root) ? loadConfig(root) : undefined;
  return analyse(await readInputs(files, { root, config }), { rules: config && rulesOf(config) }).report;
}
