// Makes a load in a Vitest worker cheap: nothing is asked of Vitest's main process twice, and nothing is compiled twice.
import vm from "node:vm";
import type { WorkerState } from "../internals.ts";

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
  const kept = new Map<string, unknown>();
  vm.runInThisContext = (code, options) => {
    // By length, as reading a module's whole text at each load took a tenth of the time. Files do not change in a run.
    const name = typeof options === "object" ? `${options.filename} ${code.length}` : "";
    const wrapper = kept.get(name) ?? run(code, options);
    if (name && !kept.has(name) && code.startsWith("'use strict';async (")) kept.set(name, wrapper);
    return wrapper;
  };
}
