// Turns the detected suites and the user's arguments into the starts of runners.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Runner } from "../../runners/runner.ts";
import { relativePath } from "../../system/paths.ts";
import type { Suite } from "./detect.ts";
import { manifestIn } from "./manifest.ts";
import { scriptedIn } from "./scripts.ts";

export interface Start {
  runner: Runner;
  /** The package's folder, in full. */
  cwd: string;
  /** The user's, and flags from its `test` script. */
  args: string[];
  /** Variables that its `test` script sets. */
  env: Record<string, string>;
}

/** The innermost suite whose folder holds the path. */
export function suiteOf(suites: readonly Suite[], path: string): Suite | undefined {
  return suites.filter(({ folder }) => path.startsWith(folder)).sort((a, b) => b.folder.length - a.folder.length)[0];
}

/** A path among the arguments goes to the suites that it is about. Nothing comes back for a suite that all paths miss. */
function argumentsFor(root: string, suite: Suite, suites: readonly Suite[], args: string[]): string[] | undefined {
  if (suites.length === 1 && suite.folder === "") return args;
  const isPath = (arg: string): boolean => !arg.startsWith("-") && arg.includes("/") && existsSync(resolve(root, arg));
  const pathOf = (arg: string): string => `${relativePath(root, resolve(root, arg))}/`.replace(/^\//, "");
  const paths = args.filter(isPath).map(pathOf);
  if (paths.some((path) => suite.folder.startsWith(path))) return args.filter((arg) => !isPath(arg));
  if (paths.length > 0 && !paths.some((path) => suiteOf(suites, path) === suite)) return undefined;
  return args.flatMap((arg) => {
    if (!isPath(arg)) return arg;
    return suiteOf(suites, pathOf(arg)) === suite ? pathOf(arg).slice(suite.folder.length, -1) : [];
  });
}

/** More than one where the `test` script starts the runner with several configs. */
export function startsOf(root: string, suite: Suite, suites: readonly Suite[], given: string[]): Start[] {
  const { runner } = suite;
  const args = argumentsFor(root, suite, suites, given);
  if (!args) return [];
  const cwd = resolve(join(root, suite.folder));
  const scripted = scriptedIn([runner], manifestIn(cwd).scripts, "test");
  const starts = scripted.map((each) => ({ runner, cwd, args: each.argsWith(args), env: each.env }));
  const distinct = starts.filter((start, at) => starts.findIndex((each) => `${each.args}` === `${start.args}`) === at);
  return distinct.length > 0 ? distinct : [{ runner, cwd, args, env: {} }];
}
