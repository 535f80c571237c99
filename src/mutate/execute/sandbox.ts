import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../model/lists.ts";
import { nodePath } from "../../system/node-path.ts";
import { type Watched, type WatchOptions, watch } from "../../system/watchdog.ts";
import { compileMutants } from "../plan/javascript/compile.ts";
import type { Plan } from "../plan/plan.ts";
import { SETUP_VARIABLE, type Setup } from "./worker/protocol.ts";

/** What every engine needs. */
export interface RunContext {
  root: string;
  /** A private folder outside the project, removed when the run ends. */
  folder: string;
  signal: AbortSignal;
}

/** What an engine with a switch needs. */
export interface Sandbox extends RunContext {
  /** The package's folder, and the arguments that the baseline gave the runner. */
  cwd: string;
  args: string[];
  setup: Setup;
  /** Starts Node in the project, with the setup at hand. */
  node(args: string[], options?: WatchOptions): Watched;
}

const SETUP_FILE = "setup.json";

/** Compiles the mutants in, once for all workers. Other files with a loop are compiled too, for the step budget. */
export function writeSetup({ root, folder }: RunContext, { files, mutants }: Plan, loaded: Set<string>): Setup {
  const byFile = groupBy(mutants, ({ file }) => file);
  const setup: Setup = { folder, compiled: {}, mutants: mutants.length };
  for (const [at, { path, text, parsed }] of [...files.values()].entries()) {
    if (!parsed || !loaded.has(path) || !(byFile.has(path) || /\b(for|while)\b/.test(text))) continue;
    const copy = join(folder, `${at}.txt`);
    writeFileSync(copy, compileMutants(parsed, byFile.get(path) ?? []));
    setup.compiled[join(root, path)] = copy;
  }
  writeFileSync(join(folder, SETUP_FILE), JSON.stringify(setup));
  return setup;
}

export function sandboxFor(
  context: RunContext,
  setup: Setup,
  title: string,
  { cwd, args, env }: Pick<Sandbox, "cwd" | "args"> & { env: Record<string, string> },
): Sandbox {
  const { folder, signal } = context;
  return {
    ...context,
    setup,
    cwd,
    args,
    node: (nodeArgs, options) =>
      watch(nodePath(title), nodeArgs, {
        cwd,
        signal,
        ...options,
        env: { ...process.env, ...env, ...options?.env, [SETUP_VARIABLE]: join(folder, SETUP_FILE) },
      }),
  };
}
