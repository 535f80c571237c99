// Adds the stray owner files to what Jest is about to run, keeps what this shard or turn asks for, and logs both lists.

import { writeFileSync } from "node:fs";
import { extname, join, relative, resolve } from "node:path";
import { logOnce } from "../../../collect/log-writer.ts";
import type { Spec } from "../../../collect/records.ts";
import { LAUNCH_VARIABLE, planSpecs, readSettings, type Settings } from "../../../collect/settings.ts";
import { relativePath, slashed } from "../../../system/paths.ts";
import { missingFault } from "../../internals.ts";
import {
  type GlobalConfig,
  missingInCore,
  missingInSearch,
  type SearchSource,
  type TestContext,
  type TestFile,
} from "../internals.ts";
import { specOf, testFilesPath, withOurRuntime } from "./projects.ts";

interface Search {
  source: SearchSource;
  found: Promise<{ tests: TestFile[] }>;
}

/** The project nearest above the file, unless each of the nearest ignores it. */
function projectFor(contexts: TestContext[], file: string): TestContext | undefined {
  const above = contexts.filter(({ config }) => !relative(config.rootDir, file).startsWith(".."));
  const nearest = Math.max(...above.map(({ config }) => config.rootDir.length));
  return above.find(
    ({ config }) =>
      config.rootDir.length === nearest &&
      config.moduleFileExtensions.includes(extname(file).slice(1)) &&
      !config.testPathIgnorePatterns.some((pattern) => new RegExp(pattern).test(file)),
  );
}

function strayOwners(contexts: TestContext[], known: TestFile[], { root, ownerFiles }: Settings): TestFile[] {
  // The other projects are not loaded then, and a file of theirs would look like a stray.
  if (process.argv.some((arg) => /^--(select|ignore)Projects/.test(arg))) return [];
  const files = new Set(known.map((each) => each.path));
  return ownerFiles.flatMap((each) => {
    const path = join(root, each);
    const context = files.has(path) ? undefined : projectFor(contexts, path);
    return context ? { context, path } : [];
  });
}

function isAsked(
  { path, context }: TestFile,
  { onlyChanged, testPathPattern, testPathPatterns }: GlobalConfig,
): boolean {
  if (onlyChanged) return false;
  if (testPathPatterns) return testPathPatterns.toExecutor({ rootDir: context.config.rootDir }).isMatch(path);
  return new RegExp(testPathPattern ?? "", "i").test(path);
}

/** The patterns on the command line that the user gave, and those of the test script. */
function patternsOf(
  { nonFlagArgs = [] }: GlobalConfig,
  { script }: Settings,
): { theirs: string[]; ofScript: string[] } {
  const flag = /^--test-?path-?patterns?(?:=(.*))?$/is;
  const flagged = (args: string[]): string[] =>
    args.flatMap((arg, at) => {
      const match = flag.exec(arg);
      return match ? (match[1] ?? args[at + 1] ?? []) : [];
    });
  const given = script ? [...script.given, ...flagged(script.given)] : undefined;
  const all = [...nonFlagArgs.map(String), ...flagged(process.argv)];
  const theirs = all.filter((each) => !given || given.includes(each));
  return { theirs, ofScript: all.filter((each) => !theirs.includes(each)) };
}

function fits(pattern: string, path: string, { rootDir }: GlobalConfig): boolean {
  if (resolve(pattern) === path) return true;
  try {
    const expression = new RegExp(pattern.replace(/^\.\//, "^"), "i");
    return expression.test(slashed(path)) || expression.test(relativePath(rootDir, path));
  } catch {
    return false;
  }
}

/** Projects with no name are numbered where they share a file, so that its runs stay apart. */
function nameProjects(contexts: TestContext[], known: TestFile[]): (string | undefined)[] {
  const unnamed = known.filter(({ context }) => !context.config.displayName).map(({ path }) => path);
  const overlap = new Set(unnamed).size < unnamed.length;
  return contexts.map(
    ({ config }, index) => config.displayName?.name ?? (overlap ? `project ${index + 1}` : undefined),
  );
}

async function plan(
  searches: Search[],
  globalConfig: GlobalConfig,
  runtime: string,
  built: string,
): Promise<TestFile[]> {
  const launch = process.env[LAUNCH_VARIABLE] as string;
  const settings = readSettings(launch);
  const found = (await Promise.all(searches.map((search) => search.found))).flatMap(({ tests }) => tests);
  const contexts = searches.map(({ source }) => source._context);
  const known = searches.flatMap(({ source }) =>
    source._context.hasteFS
      .getAllFiles()
      .flatMap((path) => (source.isTestFilePath(path) ? { context: source._context, path } : [])),
  );
  const strays = strayOwners(contexts, known, settings);
  const names = nameProjects(contexts, known);
  const unfit = contexts.filter(({ config }) => !config.testRunner.includes("jest-circus"));
  for (const [index, context] of contexts.entries())
    context.config = withOurRuntime(context.config, names[index], runtime, built, settings.rerun === "plain");
  for (const { config } of unfit) {
    const message = `Jest's testRunner is ${relative(settings.root, config.testRunner)}, and per-test facts need jest-circus, the default. Its tests were not run. Take out the setting, or use \`proofline report\` on Jest's coverage files.`;
    logOnce(launch, { type: "fault", kind: "run", message });
  }

  const describe = ({ path, context }: TestFile): Spec => specOf(settings.root, path, context.config);
  const { theirs, ofScript } = patternsOf(globalConfig, settings);
  const matching = (tests: TestFile[], patterns: string[]): TestFile[] =>
    patterns.length === 0 ? tests : tests.filter(({ path }) => patterns.some((each) => fits(each, path, globalConfig)));
  const paths = new Set(found.map(({ path }) => path));
  const isOwner = (test: TestFile): boolean => settings.ownerFiles.includes(describe(test).file);
  // Jest has run the script's patterns and the user's as one list.
  const scripted = ofScript.length === 0 ? known : theirs.length === 0 ? found : matching(found, ofScript);
  const owners = ofScript.length === 0 ? strays : [...known.filter(isOwner), ...strays];
  const unfound = owners.filter(({ path }) => !paths.has(path));
  const asked =
    ofScript.length === 0
      ? [...found, ...unfound.filter((stray) => isAsked(stray, globalConfig))]
      : matching([...found, ...unfound], theirs);
  const specsOf = (tests: TestFile[]) => tests.map((test) => ({ ...describe(test), test }));
  // One is ours.
  const mayFindNone = process.argv.filter((arg) => /^--pass-?with-?no-?tests/i.test(arg)).length > 1;
  const { selected, records } = planSpecs(
    {
      scripted: specsOf(scripted),
      strays: specsOf(owners),
      asked: specsOf(asked.filter(({ context }) => !unfit.includes(context))),
      filters: mayFindNone ? [] : ofScript,
    },
    settings,
  );
  const testFiles = [...known, ...strays, ...found].map((test) => describe(test).file);
  writeFileSync(testFilesPath(launch), JSON.stringify(testFiles));
  logOnce(launch, ...records);
  return selected.map(({ test }) => test);
}

/** Without these nothing can be listed, so nothing is run. */
function stopIfMissing(names: string[]): void {
  if (names.length === 0) return;
  logOnce(process.env[LAUNCH_VARIABLE] as string, missingFault("This Jest", names));
  process.exit(1);
}

export function chooseTestFiles(
  core: { SearchSource: { prototype: SearchSource } },
  runtime: string,
  built: string,
): void {
  stopIfMissing(missingInCore(core));
  const { prototype } = core.SearchSource;
  const { getTestPaths } = prototype;
  const searches: Search[] = [];
  let planned: Promise<TestFile[]> | undefined;
  prototype.getTestPaths = async function (globalConfig, ...rest) {
    stopIfMissing(missingInSearch(this));
    const found = getTestPaths.call(this, globalConfig, ...rest);
    searches.push({ source: this, found });
    // Jest asks every project in one turn of the event loop. Shards and strays need them all.
    planned ??= new Promise(setImmediate).then(() => plan(searches, globalConfig, runtime, built));
    const [result, selected] = await Promise.all([found, planned]);
    return { ...result, tests: selected.filter(({ context }) => context === this._context) };
  };
}
