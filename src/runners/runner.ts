// The seam: all that Proofline asks of a test runner. Nothing outside `runners/<name>/` knows one by name.

import type { Settings } from "../collect/settings.ts";
import type { Rules } from "../model/config.ts";
import type { Engine } from "../mutate/execute/engine.ts";
import type { Sandbox } from "../mutate/execute/sandbox.ts";
import type { ShellCommand } from "../system/shell/commands.ts";
import type { Ended } from "../system/watchdog.ts";

export interface Runner {
  /** As in `--runner` and the config. */
  name: string;
  /** As in a sentence. */
  title: string;
  detection: Detection;
  /** The starts that a command of a package's script comes to. Undefined where it runs no test by this runner. */
  readScript(command: ShellCommand): Scripted[] | undefined;
  /** Its flags that pick some of the tests. A run that the user gives one of them is incomplete. */
  filterFlags: readonly string[];
  /** Starts it so that its modules pass through the instrumenter and its tests report to the probe. */
  collect(launch: Launch): Promise<Invocation>;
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
  /** Work for this process while it waits, in short steps. It only saves time, so it may be left unfinished. */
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
