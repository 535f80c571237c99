// Makes a load in a Vitest worker cheap: nothing is asked of Vitest's main process twice, and nothing is compiled twice.
import vm from "node:vm";

type Call = (...args: unknown[]) => unknown;

/** The little that we use of `globalThis.__vitest_worker__`. */
export interface WorkerState {
  rpc: Record<string, Call>;
  ctx: { files: { filepath: string }[] };
  filepath: string;
  /** Vitest 3. */
  moduleCache?: Map<string, unknown>;
}

const REPORTS = /^(on[A-Z]|snapshotSaved$|sendLog$)/;
/** The files do not change during a run, so neither do these answers. */
const QUESTIONS = /^(fetch|resolve|resolveId|resolveSnapshotPath)$/;

/** Drops the worker's reports to the main process, as nobody there reads them, and remembers its answers. */
export function quietRpc(state: WorkerState, onError: (error: unknown) => void): void {
  const answers = new Map<string, unknown>();
  const { stringify } = JSON;
  state.rpc = new Proxy(state.rpc, {
    get(rpc, name: string) {
      if (name === "onUnhandledError") return onError;
      if (typeof name !== "string") return rpc[name];
      if (REPORTS.test(name)) return async (_: unknown, artifact: unknown) => artifact;
      if (!QUESTIONS.test(name)) return rpc[name];
      return async (...args: unknown[]) => {
        const question = name + stringify(args);
        if (!answers.has(question)) answers.set(question, await rpc[name]?.(...args));
        const answer = answers.get(question);
        return answer && typeof answer === "object" ? { ...answer } : answer;
      };
    },
  });
}

/** Vitest wraps each module in a function and calls it. Calling the same function again is a fresh load too. */
export function keepCompiledModules(): void {
  const run = vm.runInThisContext;
  const kept = new Map<string | undefined, { code: string; wrapper: unknown }>();
  vm.runInThisContext = (code, options) => {
    if (typeof options !== "object" || !/^'use strict';async \(/.test(code.slice(0, 30))) return run(code, options);
    const known = kept.get(options.filename);
    if (known?.code === code) return known.wrapper;
    const wrapper = run(code, options);
    kept.set(options.filename, { code, wrapper });
    return wrapper;
  };
}
