// What a package's scripts say about its tests.

import { resolve } from "node:path";
import type { Runner } from "../../runners/runner.ts";
import { isInside } from "../../system/paths.ts";
import { type Found, follow, type Reader, type RunnerStart } from "../script/follow.ts";
import { packageAround } from "../script/package-managers.ts";
import { manifestIn } from "./manifest.ts";

export const isStart = (found: Found): found is RunnerStart => found.kind === "start";

/** All that the script, or else the task, of this name in `cwd` comes to. */
export function readScript(reader: Reader, cwd: string, name: string, isTask = false): Found[] {
  if (!isTask && manifestIn(cwd).scripts?.[name] === undefined) return [];
  return follow({ name, args: [], cwd: resolve(cwd), env: process.env, isTask }, reader);
}

/** The runners that a script starts for its own package. Nothing is run to find them. */
export function runnersOfScript(runners: readonly Runner[], folder: string, name: string): Runner[] {
  return readScript({ runners, mayAsk: false, membersAround: () => [] }, folder, name)
    .filter(isStart)
    .filter(({ cwd, scripted }) => packageAround(cwd) === resolve(folder) && (name === "test" || !scripted.isOneFile))
    .map(({ runner }) => runner);
}

/** For a runner that `test` does not start and that has no config to go by: the first script or task that does. */
export function readOtherScript(reader: Reader, cwd: string, runner: Runner): Found[] {
  const { detection } = runner;
  if (!detection.isSetUpByScripts) return [];
  const tasks = Object.keys(detection.tasksIn?.(cwd)?.lines ?? {});
  const read = (name: string, mayAsk: boolean): Found[] =>
    readScript({ ...reader, mayAsk }, cwd, name, tasks.includes(name));
  const isOurs = (found: Found): boolean => isStart(found) && found.runner === runner && !found.scripted.isOneFile;
  const name = ["test", ...tasks, ...Object.keys(manifestIn(cwd).scripts ?? {})].find((each) =>
    read(each, false).some(isOurs),
  );
  if (name === undefined) return [];
  // A task of a config further up lends its flags to this folder.
  return read(name, true)
    .filter((found) => name === "test" || isOurs(found))
    .map((found) => (isInside(cwd, found.cwd) ? found : { ...found, cwd }));
}
