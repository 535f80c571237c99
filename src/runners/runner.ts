// The seam: all that Proofline asks of a test runner. Nothing outside `runners/<name>/` knows one by name.

import type { PassOver } from "../collect/pass-over.ts";
import type { Settings } from "../collect/settings.ts";
import type { Combined } from "../model/combine.ts";
import type { Config, Rules } from "../model/config.ts";
import type { Facts } from "../model/evidence.ts";
import type { FileEvidence } from "../model/file-evidence.ts";
import type { Language } from "../model/suites.ts";
import type { Outcome, Stop } from "../model/words.ts";
import type { Engine } from "../mutate/execute/engine.ts";
import type { Sandbox } from "../mutate/execute/sandbox.ts";
import type { Plan } from "../mutate/plan/plan.ts";
import type { ShellCommand } from "../system/shell/commands.ts";
import type { Ended, Watched, WatchOptions } from "../system/watchdog.ts";

export type AnyRunner = Runner | LanguageRunner;

export const runsJavaScript = (runner: AnyRunner): runner is Runner => !("language" in runner);

interface BaseRunner {
  /** As in `--runner` and the config. */
  name: string;
  /** As in a sentence. */
  title: string;
  /** The shell line with which a person or an agent runs one test file. Capitals stand for what they fill in. */
  usage: string;
  /** Its flags that pick some of the tests. A run that the user gives one of them is incomplete. */
  filterFlags: readonly string[];
}

/** A runner of JavaScript. Proofline's instrumenter and probe gather the facts, and it tells them which test is at work. */
export interface Runner extends BaseRunner {
  detection: Detection;
  /** The starts that a command of a package's script comes to. Undefined where it runs no test by this runner. */
  readScript(command: ShellCommand): Scripted[] | undefined;
  /** A sentence on what to install, where it cannot run this suite. Absent for one that comes with Node. */
  whatToInstall?(place: SuitePlace): Promise<string | undefined>;
  /** Starts it so that its modules pass through the instrumenter and its tests report to the probe. */
  collect(launch: Launch): Promise<Invocation>;
  /** It heeds `standBy` in the settings. */
  canStandBy?: boolean;
  /** Node itself loads its modules, so what NODE_V8_COVERAGE records can be tied to the source. */
  hasNodeCounters?: boolean;
  mutate?(sandbox: Sandbox): Promise<Engine>;
  setup(): Promise<Setup>;
}

/** Folders are absolute. */
export interface Detection {
  /** The npm package that a project installs to get it. */
  package?: string;
  /** The name of the file that shows that the folder is set up to run it. */
  configIn?(folder: string): string | undefined;
  /** The names of its own manifests, which make their folder a package as package.json does. */
  manifests?: string[];
  /** The names of files that make their folder a project. */
  projectFiles?: RegExp;
  /** What only its test files say. */
  inTestFiles: RegExp;
  /** The members of a workspace that its own config declares. */
  workspaceGlobs?(root: string): string[];
  /** It has no config of its own for flags and files, so any script that starts it says how, where `test` does not. */
  isSetUpByScripts?: boolean;
  /** Projects often keep it beside their runner, as for an editor's extension, so any sign of another wins. */
  givesWay?: boolean;
  /** The shell lines that its own config names, for `RUNNER task NAME`, and the folder in which they run. */
  tasksIn?(folder: string): { cwd: string; lines: Record<string, string> } | undefined;
  /** Whether a run at the root takes in this package with the settings that it should have. */
  runsFromRoot(root: string, folder: string): boolean;
  /** Whether the folder has a config, which may name test files that do not look like any. */
  hasOwnPatterns?(folder: string): boolean;
}

/** One start of a runner in a script. */
export interface Scripted {
  /** Variables that stand for flags of the script's. */
  env?: Record<string, string>;
  /** For Node itself, where the runner is a script that Node starts. */
  nodeFlags?: string[];
  /** The test files that the script names, where the runner cannot be given them as filters. */
  paths?: string[];
  /** The script runs a test file as a program, which says little of how the package's other tests are run. */
  isOneFile?: boolean;
  /** The arguments for `collect`: the user's, with those of the script's that they do not replace. */
  argsWith(given: string[], cwd: string): string[];
}

export interface Launch {
  /** This launch's own folder. It holds the settings and gets the logs; a runner may put files of its own there. */
  folder: string;
  /** The folder of the package whose tests are run. */
  cwd: string;
  args: string[];
  /** The whole environment, with what the test script sets. */
  env: NodeJS.ProcessEnv;
  settings: Settings;
}

export interface Invocation {
  command: string;
  args: string[];
  /** A variable set to undefined is taken away. */
  env?: Record<string, string | undefined>;
  /** The user asked for the runner's own report, so its output is passed on. */
  shown?: boolean;
  /** Called when the runner has ended, to log what only its own report tells. */
  after?(ended: Ended): void;
  /** Work for this process while it waits, in short steps. It only saves time, so it may be left unfinished. A step may be a promise to wait for. */
  meanwhile?: Iterable<unknown>;
}

/** What `new` and `init` need. */
export interface Setup {
  ownerFile: OwnerFileStyle;
  /** Edits the runner's config files, and gives a line on each. */
  init?(root: string): string[];
  /** What the project's own test command lacks to run owner files. It writes nothing. */
  ownerPattern(owners: OwnerFiles): Addition[];
}

export interface OwnerFiles {
  /** The absolute folder in which the runner starts. */
  cwd: string;
  conventions: Rules["conventions"];
  /** The run takes in packages below `cwd`, and each may have owner files of its own. */
  hasPackages: boolean;
  /** The commands of the `test` script or task that start the runner, with only the variables that it sets. */
  commands: ShellCommand[];
  /** The script starts the runner through a program that may set up what the tests need. */
  hasWrapper: boolean;
}

/** Something to add to one file. */
export interface Addition {
  /** From the runner's folder. */
  path: string;
  /** Follows "add": `"ucases/**" to test.include`. */
  what: string;
  /** The file with it added. Absent where that cannot be done safely, and is left to the user. */
  text?: string;
}

export interface OwnerFileStyle {
  /** The module that exports `test`, where that is no global. */
  testModule?: string;
  /** Whether a test file can be CommonJS. */
  allowsRequire: boolean;
  /** An owner file's extension for a source file's, where they differ. */
  extension?(ofSource: string): string;
  /** How a test imports the source file at this relative path, where that is not the path itself. */
  specifier?(path: string): string;
  /** A test that is still to be written, where that is not `test.todo`. The title is a string literal. */
  todo?(title: string): string;
}

/** A runner of another language, which gathers its own facts. */
export interface LanguageRunner extends BaseRunner {
  language: Language;
  /** Folders that hold a suite. It starts nothing. Those among fixtures, examples and vendored code are dropped for it. */
  findSuites(project: SuiteSearch): FoundSuite[];
  /** Its arguments, where a command of the `test` script starts it. */
  argumentsIn?(words: string[]): string[] | undefined;
  /** It compiles source that no test uses, and fails where it cannot. */
  buildsUntested?: boolean;
  /** Its tests may lie in files of no language of ours, as doctests in a README do. */
  collectsAnyFile?: boolean;
  /** A sentence on what to install, where it cannot run this suite. */
  whatToInstall(place: SuitePlace): Promise<string | undefined>;
  dependencies: Dependencies;
  run(job: SuiteJob): Promise<SuiteResult>;
  /** A source file that did not run, where a run lists other lines than the inventory does. */
  outline?(path: string, text: string): Promise<FileEvidence>;
  mutate?(sandbox: Sandbox, baseline: { facts: Combined; plan: Plan }): Promise<Engine>;
  /** For `new`. It writes nothing. */
  ownerFile?(request: OwnerFileRequest): Promise<NewOwnerFile>;
}

/** For a worker, which installs a commit's dependencies once, and then runs tests with another HOME and maybe no network. */
export interface Dependencies {
  /** The shell line that installs a suite's, in its folder. Undefined where no lockfile says what they are. */
  command(place: SuitePlace): Promise<string | undefined>;
  /** With these, an install goes into the project or into `cache`, and the tests find it there. */
  variables(cache: string): Record<string, string>;
  /** Whether they are in the project's own folder, from which a checkout borrows them. */
  areInProject?(place: SuitePlace): Promise<boolean>;
}

export interface SuiteSearch {
  root: string;
  config: Config;
  /** Every file that git would not ignore, from the root. */
  all: string[];
}

export interface FoundSuite {
  /** From the root, with a closing slash. Empty at the root. */
  folder: string;
  /** What was seen, for the user: "pyproject.toml". */
  why: string;
}

export interface SuitePlace {
  root: string;
  /** The project's own folder, which has its installed tools. It differs where `root` is a scratch checkout. */
  home: string;
  /** The suite's folder, in full. */
  cwd: string;
}

/** Paths are from the root. */
export interface SuiteJob extends SuitePlace {
  config: Config;
  /** A scratch folder of its own, removed afterwards. */
  work: string;
  /** The files of its language in its folder, but for those in `elsewhere`. */
  files: string[];
  /** The product's source in its language, in the whole project. What the facts leave out of its own is added as not run. */
  sources: string[];
  /** Folders below its own, with a closing slash, whose tests it must not run: other suites, and projects set apart. */
  elsewhere: string[];
  /** The config's or the test script's, then the user's. */
  args: string[];
  passOver?: PassOver;
  /** Failures are expected, so none need be tried again. */
  expectsFailures?: boolean;
  /** Whether `select` may leave files out. Where it is false, the runner may be left to find its own. */
  isPartial: boolean;
  /** It stands for a whole run, so it must also build the source that has no tests. */
  buildsAll: boolean;
  /** Of all the suite's test files, those to run now, by the request's `only` and shard. */
  select(testFiles: readonly string[]): string[];
  /** Starts a program in `cwd` under the watchdog, with what is left of the run's limits. `env` adds to ours. */
  watch(command: string, args: readonly string[], options?: WatchOptions): Watched;
  progress(files: { ended: number; all: number }, tests: Readonly<Record<Outcome, number>>): void;
  announce(line: string): void;
}

export interface SuiteResult {
  /** Indexes point into these facts' own lists. The text of each file whose hash fits is carried for it. */
  facts: Facts;
  /** From the watchdog's `Ended`. */
  stop: Stop | null;
  /** Variables that `mutate` finds again in its sandbox, such as the interpreter that was used. */
  env?: NodeJS.ProcessEnv;
}

export interface OwnerFileRequest {
  root: string;
  config: Config;
  /** From the root. */
  sourcePath: string;
  sourceText: string;
  /** The function, which exists. */
  name: string;
}

export interface NewOwnerFile {
  /** From the root. */
  path: string;
  text: string;
  /** Lines for the user, such as what the project's own test command lacks to run it. */
  advice?: string[];
}
