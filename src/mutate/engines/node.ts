import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { distPath } from "../../system/package-files.ts";
import type { Engine } from "../engine.ts";
import { lastWords, socketWorker } from "./socket-worker.ts";
import type { Workshop } from "./workshop.ts";

/** Node's flags that may have their value in the next argument. */
const TAKES_VALUE =
  /^(-r|-C|--(require|import|loader|experimental-loader|conditions|env-file|test-(?!only|force|update)[a-z-]+))$/;

/** The flags that say how modules load. Files and the test runner's own flags are for `node --test` alone. */
export function loadingFlags(args: string[]): string[] {
  const flags: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const flag = args[at] as string;
    const whole = TAKES_VALUE.test(flag) ? [flag, args[++at] ?? ""] : [flag];
    if (flag.startsWith("-") && !/^--(test(?!-only$|-timeout)|experimental-test-coverage|$)/.test(flag))
      flags.push(...whole);
  }
  return flags;
}

/** node:test. A worker is one process that imports each test file anew, as `node file` would run it. */
export function nodeEngine(workshop: Workshop): Engine {
  const { root, args } = workshop;
  const worker = distPath("mutate/worker/node-worker.entry.js");
  const [preload, reporter] = ["node-preload.entry.js", "node-worker.entry.js"].map(
    (name) => pathToFileURL(distPath(`mutate/worker/${name}`)).href,
  );
  return {
    reruns: false,
    serial: /--test-concurrency[= ]1\b/.test(args.join(" ")),
    groupOf: () => "",
    start: (unit) =>
      socketWorker(workshop, unit, () => {
        const ours = new AbortController();
        const flags = [`--import=${preload}`, ...loadingFlags(args), `--test-reporter=${reporter}`];
        const { done } = workshop.node([...flags, worker, join(root, unit.path)], {
          env: { NODE_TEST_CONTEXT: undefined },
          signal: AbortSignal.any([workshop.signal, ours.signal]),
        });
        return { ended: done.then(lastWords), stop: () => ours.abort() };
      }),
    close: async () => {},
  };
}
