import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Engine } from "../../../mutate/execute/engine.ts";
import type { Sandbox } from "../../../mutate/execute/sandbox.ts";
import { describeExit, startSocketWorker } from "../../../mutate/execute/socket-worker.ts";
import { distPath } from "../../../system/package-files.ts";
import { splitArguments } from "../script.ts";

/** These are for the process that `node --test` is, and a worker is the process of one file. */
const NOT_FOR_WORKERS =
  /^--(test-(reporter|concurrency|shard|update-snapshots|rerun|random|force-exit|name-pattern)|watch)/;

/** node:test. A worker is one process that imports each test file anew, as `node file` would run it. */
export function openEngine(sandbox: Sandbox): Engine {
  const { root, args } = sandbox;
  const theirs = splitArguments(args).flags;
  const worker = distPath("runners/node/mutate/worker.entry.js");
  const [preload, reporter] = ["preload.entry.js", "worker.entry.js"].map(
    (name) => pathToFileURL(distPath(`runners/node/mutate/${name}`)).href,
  );
  return {
    reruns: () => false,
    serial: theirs.includes("--test-concurrency=1"),
    groupOf: () => "",
    start: (testFile) =>
      startSocketWorker(sandbox, testFile, () => {
        const ours = new AbortController();
        const flags = [
          `--import=${preload}`,
          ...theirs.filter((flag) => !NOT_FOR_WORKERS.test(flag)),
          `--test-reporter=${reporter}`,
        ];
        const { done } = sandbox.node([...flags, worker, join(root, testFile.path)], {
          env: {
            TS_NODE_LOG_ERROR: "true",
            BABEL_DISABLE_CACHE: "1",
            TSX_DISABLE_CACHE: "1",
            NODE_TEST_CONTEXT: undefined,
          },
          signal: AbortSignal.any([sandbox.signal, ours.signal]),
        });
        return { ended: done.then(describeExit), stop: () => ours.abort() };
      }),
    close: async () => {},
  };
}
