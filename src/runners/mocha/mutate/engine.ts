import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Engine } from "../../../mutate/execute/engine.ts";
import type { Sandbox } from "../../../mutate/execute/sandbox.ts";
import { describeExit, startSocketWorker } from "../../../mutate/execute/socket-worker.ts";
import { distPath } from "../../../system/package-files.ts";
import { withPreload } from "../../../system/preload.ts";
import { findConfig } from "../detect.ts";
import { NO_WATCH } from "../internals.ts";
import { locateMocha } from "../locate.ts";
import { splitArguments } from "../script.ts";
import { TASK_VARIABLE, type Task } from "./protocol.ts";

const NOT_FOR_WORKERS = /^(--(reporter|parallel|jobs|bail)|-[pb]$)/;

function isSerial(cwd: string, flags: string[]): boolean {
  const config = flags.find((flag) => flag.startsWith("--config="))?.slice("--config=".length) ?? findConfig(cwd);
  const settings = config === undefined ? "" : readFileSync(resolve(cwd, config), "utf8");
  return !flags.some((flag) => /^(--parallel|-p)$/.test(flag)) && !/\bparallel["']?\s*:\s*true/.test(settings);
}

/** A worker is Mocha's own command, which reads the project's options, and then serves trials in place of its one run. */
export function openEngine(sandbox: Sandbox): Engine {
  const { root, cwd, args, paths } = sandbox;
  const { folder, cli } = locateMocha(cwd);
  const { flags } = splitArguments(args);
  const placeholder = join(sandbox.folder, "placeholder.cjs");
  writeFileSync(placeholder, "");
  const hooks = pathToFileURL(distPath("mutate/execute/worker/imports.entry.js")).href;
  const nodeOptions = { ...process.env, ...sandbox.env }.NODE_OPTIONS;
  const ours = ["--reporter=dot", NO_WATCH, "--no-parallel", "--no-bail", placeholder];
  return {
    reruns: () => true,
    serial: isSerial(cwd, flags),
    groupOf: () => "",
    start: (testFile) =>
      startSocketWorker(sandbox, testFile, () => {
        const stopping = new AbortController();
        const task: Task = { folder, file: join(root, testFile.path), paths, placeholder, hooks, nodeOptions };
        const { done } = sandbox.node([cli, ...flags.filter((flag) => !NOT_FOR_WORKERS.test(flag)), ...ours], {
          env: {
            [TASK_VARIABLE]: JSON.stringify(task),
            NODE_OPTIONS: withPreload(distPath("runners/mocha/mutate/preload.entry.cjs"), nodeOptions),
            TS_NODE_LOG_ERROR: "true",
            BABEL_DISABLE_CACHE: "1",
            TSX_DISABLE_CACHE: "1",
          },
          signal: AbortSignal.any([sandbox.signal, stopping.signal]),
        });
        return { ended: done.then(describeExit), stop: () => stopping.abort() };
      }),
    close: async () => {},
  };
}
