// Turns the test scripts, the detected suites and the user's arguments into the starts of runners.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { CONFIG_FILE, type SuiteSetting } from "../../model/config.ts";
import type { Runner } from "../../runners/runner.ts";
import { isInside, relativePath } from "../../system/paths.ts";
import type { LogRecord } from "../records.ts";
import type { Found, LeftOut, Reader, RunnerStart } from "../script/follow.ts";
import { describeLeftOut } from "../script/left-out.ts";
import { packageAround } from "../script/package-managers.ts";
import { listedFolders, settingFor } from "../suites/settings.ts";
import { type Detected, detect, isIn, type Project, type Suite } from "./detect.ts";
import { isStart, readOtherScript, readScript } from "./scripts.ts";
import { membersAround } from "./workspace.ts";

export interface Start {
  runner: Runner;
  /** In full. */
  cwd: string;
  /** The user's, with those of the script. */
  args: string[];
  /** The variables that the script sets, or takes away. */
  env: NodeJS.ProcessEnv;
  /** For Node itself, where the script starts the runner through it. */
  nodeFlags?: string[];
  /** Where a script starts it: the user's own arguments, and the script's test files where `args` lacks them. */
  script?: { given: string[]; paths: string[]; hasUnrun: boolean };
}

/** The starts for one package. */
export interface PlannedSuite extends Suite {
  starts: Start[];
  /** It is not to run, and its tests are still no other suite's. */
  isLeft?: boolean;
}

export interface Plan extends Detected {
  suites: PlannedSuite[];
  /** Notes and faults about what the scripts hold besides. */
  records: LogRecord[];
  /** Those that the config leaves out. */
  skipped: Suite[];
  /** The packages that the root's test script goes into. */
  reached: string[];
}

/** The innermost suite whose folder holds the path. */
export function suiteOf<T extends Suite>(suites: readonly T[], path: string): T | undefined {
  return suites.filter(({ folder }) => path.startsWith(folder)).sort((a, b) => b.folder.length - a.folder.length)[0];
}

const folderOf = (root: string, path: string): string => `${relativePath(root, path)}/`.replace(/^\//, "");

/** A path among the arguments goes to the suites that it is about. Nothing comes back for a suite that all paths miss. */
function argumentsFor(
  root: string,
  cwd: string,
  suite: Suite,
  suites: readonly Suite[],
  args: string[],
): string[] | undefined {
  if (suites.length === 1 && cwd === root) return args;
  const isPath = (arg: string): boolean => !arg.startsWith("-") && arg.includes("/") && existsSync(resolve(root, arg));
  const pathOf = (arg: string): string => folderOf(root, resolve(root, arg));
  const paths = args.filter(isPath).map(pathOf);
  if (paths.some((path) => folderOf(root, cwd).startsWith(path))) return args.filter((arg) => !isPath(arg));
  if (paths.length > 0 && !paths.some((path) => suiteOf(suites, path) === suite)) return undefined;
  return args.flatMap((arg) => {
    if (!isPath(arg)) return arg;
    return suiteOf(suites, pathOf(arg)) === suite ? relativePath(cwd, resolve(root, arg)) : [];
  });
}

function startOf({ runner, scripted, cwd, env }: RunnerStart, given: string[], hasUnrun: boolean): Start {
  const whole = { ...env, ...scripted.env };
  const changed = Object.keys({ ...process.env, ...whole }).filter((name) => whole[name] !== process.env[name]);
  return {
    runner,
    cwd,
    args: scripted.argsWith(given, cwd),
    env: Object.fromEntries(changed.map((name) => [name, whole[name]])),
    nodeFlags: scripted.nodeFlags,
    script: { given, paths: scripted.paths ?? [], hasUnrun },
  };
}

/** The user's flags may make two starts the same, and so may a script that tries twice. */
function distinct(starts: Start[]): Start[] {
  const keyOf = ({ runner, env, ...rest }: Start): string =>
    JSON.stringify([runner.name, rest, { ...env, npm_lifecycle_event: undefined, PATH: undefined }]);
  return [...new Map(starts.map((start) => [keyOf(start), start])).values()];
}

/** What the root's script comes to, then the script of each suite that it does not reach. */
function readScripts(
  { runners, root }: Project,
  suites: Suite[],
  isWanted: (found: Found) => boolean,
): { found: Found[]; fromRoot: Found[] } {
  const members = new Map<string, string[]>();
  const reader: Reader = {
    runners,
    mayAsk: true,
    membersAround: (folder) =>
      members.get(folder) ?? members.set(folder, membersAround(root, folder)).get(folder) ?? [],
  };
  const fromRoot = readScript(reader, root, "test").filter(isWanted);
  const found = [...fromRoot];
  for (const { runner, folder } of suites) {
    const cwd = resolve(root, folder);
    const isReached = (): boolean => found.some((each) => isStart(each) && homeOf(root, suites, each.cwd) === folder);
    if (folder !== "" && !isReached()) found.push(...readScript(reader, cwd, "test").filter(isWanted));
    if (!isReached()) found.push(...readOtherScript(reader, cwd, runner).filter(isWanted));
  }
  return { found, fromRoot };
}

/** The folder of the package that a command runs in. */
function homeOf(root: string, suites: readonly Suite[], cwd: string): string {
  const manifest = isInside(root, packageAround(cwd)) ? folderOf(root, packageAround(cwd)) : "";
  const suite = suiteOf(suites, folderOf(root, cwd))?.folder ?? "";
  return suite.length > manifest.length ? suite : manifest;
}

/** A script that hides its runner, as `react-scripts test` does, is taken to start the one that was detected. */
function leftOutOf(root: string, found: Found[], unscripted: string[], suites: readonly Suite[]): LeftOut[] {
  return found.flatMap((each): LeftOut | LeftOut[] => {
    if (!isStart(each)) {
      const isStoodIn = each.kind === "hidden" && unscripted.includes(homeOf(root, suites, each.cwd));
      return isStoodIn ? { ...each, kind: "other" } : each;
    }
    if (isInside(root, each.cwd) && existsSync(each.cwd)) return [];
    const cause = existsSync(each.cwd) ? "it runs outside the root" : "its folder does not exist";
    return { kind: "unread", line: each.runner.name, cwd: each.cwd, cause };
  });
}

/** Adds a suite for each folder that the config lists, and gives the runners that it wants in each. */
function addListed({ runners, config }: Project, suites: PlannedSuite[], found: Suite[], named?: string): Suite[] {
  const wanted = runners.filter(({ name }) => named === undefined || name === named);
  const listed = wanted.flatMap((runner) => {
    const folders = found.filter((suite) => suite.runner === runner).map(({ folder }) => folder);
    return listedFolders(config, runner.name, folders).map((folder) => ({ runner, folder, why: CONFIG_FILE }));
  });
  for (const suite of listed)
    if (!suites.some(({ folder }) => folder === suite.folder)) suites.push({ ...suite, starts: [] });
  return listed;
}

/** Takes out the starts that the config skips, and gives the others its arguments. */
function applySettings({ config }: Project, suite: PlannedSuite): Suite[] {
  const settingOf = ({ runner }: Start): SuiteSetting | undefined => settingFor(config, runner.name, suite.folder);
  const skipped = new Set(suite.starts.filter((start) => settingOf(start)?.skip).map(({ runner }) => runner));
  suite.starts = suite.starts
    .filter(({ runner }) => !skipped.has(runner))
    .map((start) => ({ ...start, args: [...(settingOf(start)?.args ?? []), ...start.args] }));
  if (skipped.size > 0 && suite.starts.length === 0) suite.isLeft = true;
  return [...skipped].map((runner) => ({ runner, folder: suite.folder, why: suite.why }));
}

/** `named` keeps only the starts of that runner. `isTaken` tells the script's commands that another language's suite stands for. */
export function planStarts(
  project: Project,
  named: string | undefined,
  args: string[],
  isTaken: (command: LeftOut) => boolean = () => false,
): Plan {
  const { root } = project;
  const detected = detect(project, named);
  const unnamed = [...detected.unnamed];
  function isWanted(found: Found): boolean {
    if (!isStart(found)) return !isTaken(found);
    if (named === undefined || found.runner.name === named) return true;
    const suite = { runner: found.runner, folder: homeOf(root, detected.suites, found.cwd), why: 'the "test" script' };
    if (!unnamed.some(({ runner, folder }) => runner === suite.runner && folder === suite.folder)) unnamed.push(suite);
    return false;
  }
  const { found, fromRoot } = readScripts(project, detected.suites, isWanted);
  const scripted = found.filter(isStart).filter(({ cwd }) => isInside(root, cwd) && existsSync(cwd));
  const home = ({ cwd }: RunnerStart): string => homeOf(root, detected.suites, cwd);

  const suites: PlannedSuite[] = detected.suites.map((suite) => ({ ...suite, starts: [] }));
  for (const start of scripted) {
    if (suites.some(({ folder }) => folder === home(start))) continue;
    suites.push({ runner: start.runner, folder: home(start), why: 'the "test" script', starts: [] });
  }
  const started = scripted.map((start) => ({ runner: start.runner, folder: home(start), why: "" }));
  const listed = addListed(project, suites, [...suites, ...started], named);
  const hasUnrun = found.some(({ kind }) => kind === "other");
  const unscripted: string[] = [];
  for (const suite of suites) {
    const own = scripted.filter((start) => home(start) === suite.folder);
    const starts = own.flatMap((start) => {
      const given = argumentsFor(root, start.cwd, suite, suites, args);
      return given ? startOf(start, given, hasUnrun) : [];
    });
    suite.starts = distinct(starts);
    if (own.length === 0) unscripted.push(suite.folder);
    const cwd = resolve(join(root, suite.folder));
    const given = argumentsFor(root, cwd, suite, suites, args);
    const besides = listed.filter(({ folder }) => folder === suite.folder).map(({ runner }) => runner);
    for (const runner of new Set(own.length > 0 ? besides : [suite.runner, ...besides]))
      if (given) suite.starts.push({ runner, cwd, args: given, env: {} });
  }
  const skipped = suites.flatMap((suite) => applySettings(project, suite));

  const reached = scripted.map(home).filter((folder) => folder !== "");
  const isGuessed = scripted.length === 0 && suites.length > 0;
  const added = listed.map(({ folder }) => folder).filter((folder) => folder !== "");
  return {
    suites,
    skipped,
    unnamed,
    unclaimed: unscripted.length === suites.length ? detected.unclaimed : undefined,
    reached: fromRoot.filter(isStart).map(home),
    // A package that the script goes into is run there, unless the script runs it from above as well.
    packages: [...detected.packages, ...added, ...(unscripted.includes("") ? reached : [])],
    apart: detected.apart.filter((folder) => !isIn(folder, reached) && !added.some((each) => each.startsWith(folder))),
    records: describeLeftOut(root, leftOutOf(root, found, unscripted, detected.suites), named !== undefined, isGuessed),
  };
}

/**
 * The start that runs an owner file which no command names: the last one of the runner that it is written for. By then
 * it is known whether an earlier one took it.
 */
export function startForOwner(starts: readonly Start[], readOwner: () => string): Start | undefined {
  if (new Set(starts.map(({ runner }) => runner)).size < 2) return starts.at(-1);
  const text = readOwner();
  return starts.findLast(({ runner }) => runner.detection.inTestFiles.test(text)) ?? starts.at(-1);
}
