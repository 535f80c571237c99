import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../model/lists.ts";
import { type Watched, type WatchOptions, watch } from "../../system/watchdog.ts";
import { compileMutants } from "../javascript/compile.ts";
import type { Plan } from "../plan.ts";
import { SETUP_VARIABLE, type Setup } from "../worker/protocol.ts";

/** What every engine needs. */
export interface Bench {
  root: string;
  /** A private folder outside the project, removed when the run ends. */
  folder: string;
  /** The user's arguments for the runner. */
  args: string[];
  lanes: number;
  signal: AbortSignal;
}

/** What an engine with a switch needs. */
export interface Workshop extends Bench {
  setup: Setup;
  /** Starts Node in the project, with the setup at hand. */
  node(args: string[], options?: WatchOptions): Watched;
}

/** Compiles the mutants in, once for all workers. Other files with a loop are compiled too, for the step budget. */
export function prepareWorkshop(bench: Bench, { files, candidates }: Plan, loaded: Set<string>): Workshop {
  const { root, folder, signal } = bench;
  const byFile = groupBy(candidates, ({ file }) => file);
  const setup: Setup = { folder, compiled: {}, mutants: candidates.length };
  for (const [at, { path, text, parsed }] of [...files.values()].entries()) {
    if (!parsed || !loaded.has(path) || !(byFile.has(path) || /\b(for|while)\b/.test(text))) continue;
    const copy = join(folder, `${at}.txt`);
    writeFileSync(copy, compileMutants(parsed, byFile.get(path) ?? []));
    setup.compiled[join(root, path)] = copy;
  }
  const setupFile = join(folder, "setup.json");
  writeFileSync(setupFile, JSON.stringify(setup));
  return {
    ...bench,
    setup,
    node: (args, options) =>
      watch("Deno" in globalThis ? "node" : process.execPath, args, {
        cwd: root,
        signal,
        ...options,
        env: { ...process.env, ...options?.env, [SETUP_VARIABLE]: setupFile },
      }),
  };
}
