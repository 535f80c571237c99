// Runs Mocha's own command with a preload, which reaches each process that Mocha goes on to start.
import { existsSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { logOnce } from "../../../collect/log-writer.ts";
import { instrumentAhead } from "../../../collect/node-loading/ahead.ts";
import { readFiles, readOptions } from "../../../collect/node-loading/options.ts";
import { refuseMissing } from "../../../collect/own-plan.ts";
import { UsageError } from "../../../model/errors.ts";
import { nodePath } from "../../../system/node-path.ts";
import { distPath } from "../../../system/package-files.ts";
import { withPreload } from "../../../system/preload.ts";
import { versionNotes } from "../../internals.ts";
import type { Invocation, Launch } from "../../runner.ts";
import { NEWEST_MAJOR, NO_WATCH } from "../internals.ts";
import { locateMocha } from "../locate.ts";
import { splitArguments } from "../script.ts";
import { orderPath, placeholderPath, type Task, taskPath } from "./task.ts";

const POLL_MILLISECONDS = 10;
/** It prints only at the end. A dot for each test would wake this process each time. */
const QUIET_REPORTER = "--reporter=min";

/** Mocha loads every file before it runs a test, from the first. This starts at the last. */
function* instrumentFromBehind({ folder, settings }: Launch): Generator<unknown> {
  while (!existsSync(orderPath(folder))) yield setTimeout(POLL_MILLISECONDS);
  const { all, selected } = readFiles(folder);
  yield* instrumentAhead(readOptions(folder), settings, { all, selected: selected.toReversed() });
}

export function prepareInvocation(launch: Launch): Invocation {
  const { folder, cwd, settings, env } = launch;
  const given = splitArguments(launch.args);
  if (given.flags.includes("--watch")) throw new UsageError("proofline runs the suite once. Leave out --watch.");
  refuseMissing(cwd, given.patterns);
  const mocha = locateMocha(cwd);
  logOnce(folder, ...versionNotes("Mocha", mocha.version, NEWEST_MAJOR));

  const theirs = given.flags.filter((flag) => !settings.rerun || !flag.startsWith("--reporter"));
  const shown = theirs.some((flag) => flag.startsWith("--reporter="));
  const task: Task = {
    folder: mocha.folder,
    asked: given.patterns,
    flags: [...theirs, ...(shown ? [] : [QUIET_REPORTER]), NO_WATCH, "--full-trace"],
    nodeOptions: env.NODE_OPTIONS,
    built: {
      instrumenter: distPath("collect/instrumenter.entry.cjs"),
      hooks: pathToFileURL(distPath("collect/node-loading/hooks.entry.js")).href,
      lastPreload: distPath("collect/node-loading/last-preload.entry.cjs"),
    },
  };
  writeFileSync(taskPath(folder), JSON.stringify(task));
  writeFileSync(placeholderPath(folder), "");
  return {
    command: nodePath("Mocha"),
    args: [mocha.cli, ...task.flags],
    env: {
      NODE_OPTIONS: withPreload(distPath("runners/mocha/collect/preload.entry.cjs"), env.NODE_OPTIONS),
      // Babel's cache goes by a file's date, and would keep marked test code for the next plain run.
      BABEL_DISABLE_CACHE: "1",
    },
    meanwhile: settings.rerun === "plain" ? undefined : instrumentFromBehind(launch),
    shown,
  };
}
