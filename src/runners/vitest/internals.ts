// Every private name of Vitest that we rely on. The shapes are spelled out because the project brings its own Vitest,
// and no one version's types are true of them all.
import { missingNames } from "../internals.ts";

export const OLDEST_MAJOR = 3;
export const NEWEST_MAJOR = 5;

/** The test runner sets this as each test or hook begins, and clears it when that returns. */
export const CURRENT_TIMEOUT = "_currentTaskTimeout";
/** The global that holds the shared `expect`. */
export const SHARED_EXPECT = Symbol.for("expect-global");

export function isAtLeast(version: string, major: number, minor = 0): boolean {
  const [first = 0, second = 0] = version.split(".").map(Number);
  return first > major || (first === major && second >= minor);
}

/** Where in its package the default test runner is. */
export function testRunnerOf(version: string): { file: string; name: string } {
  return isAtLeast(version, 4, 1)
    ? { file: "dist/index.js", name: "TestRunner" }
    : { file: "dist/runners.js", name: "VitestTestRunner" };
}

export const environmentsOf = ({ vite }: Project): Environment[] => Object.values(vite.environments ?? { vite });

/** Checked in the main process, before any test runs. */
export function missingInMain(vitest: Vitest): string[] {
  const ofVitest = [
    "projects",
    "specifications.globTestSpecifications",
    "specifications.getRelevantTestSpecifications",
  ];
  const ofProject = ["createSpecification", "config.exclude", "vite.config.server.fs.allow"];
  const ofEnvironment = ["pluginContainer.transform", "pluginContainer.resolveId", "moduleGraph.invalidateAll"];
  const missing = (vitest.projects ?? []).flatMap((project) => [
    ...missingNames("project", project, ofProject),
    ...(project.vite ? environmentsOf(project) : []).flatMap((each) => missingNames("vite", each, ofEnvironment)),
  ]);
  return [...new Set([...missingNames("vitest", vitest, ofVitest), ...missing])];
}

/** Checked in a worker once its first test has passed, as only then must they be there. */
export function missingInWorker(version: string, test: Task, hasSeenTimeout: boolean): string[] {
  return [
    ...missingNames("task", test, ["id", "file.filepath", "context"]),
    ...(Reflect.has(globalThis, SHARED_EXPECT) ? [] : [`globalThis[${SHARED_EXPECT.toString()}]`]),
    ...(hasSeenTimeout || !isAtLeast(version, 3, 2) ? [] : [`runner.${CURRENT_TIMEOUT}`]),
  ];
}

/** Checked in the host of the mutants' workers, once an empty run has made the pool. */
export const missingInMutationHost = (vitest: unknown): string[] =>
  missingNames("vitest", vitest, ["initializeGlobalSetup", "pool.runTests"]);

/** Checked in a worker before its first trial. `loadsItself` is for the versions in which we start each load. */
export function missingInMutationWorker(runner: unknown, loadsItself: boolean): string[] {
  const ofState = ["rpc", loadsItself ? "moduleCache.delete" : "ctx.files.push"];
  const ofRunner = ["config.snapshotOptions.snapshotEnvironment.saveSnapshotFile"];
  if (loadsItself) ofRunner.push("__vitest_executor.mocker.reset");
  return [...missingNames(WORKER_STATE, workerState(), ofState), ...missingNames("runner", runner, ofRunner)];
}

const WORKER_STATE = "__vitest_worker__";
export const workerState = (): WorkerState => Reflect.get(globalThis, WORKER_STATE) as WorkerState;

export interface WorkerState {
  rpc: Record<string, (...args: unknown[]) => unknown>;
  ctx: { files: { filepath: string }[] };
  filepath: string;
  /** Before Vitest 4. */
  moduleCache?: Map<string, unknown>;
}

/** The test runner, before Vitest 4. */
export interface WithExecutor {
  __vitest_executor: { mocker: { reset(): void } };
}

/** What lets several runs go on at once. */
export interface MutationHost {
  initializeGlobalSetup(specs: unknown[]): Promise<void>;
  pool: { runTests(specs: unknown[], invalidates: string[]): Promise<void> };
}

export interface Task {
  id: string;
  name: string;
  type: string;
  mode: string;
  suite?: Task;
  file: FileTask;
  tasks?: Task[];
  fails?: boolean;
  timeout?: number;
  meta?: { owner?: unknown };
  context?: { signal?: AbortSignal; _local?: boolean; expect?: Expect };
  result?: { state: string; duration?: number; retryCount?: number; errors?: unknown[] };
}

export interface FileTask extends Task {
  filepath: string;
  projectName?: string;
}

export interface Expect {
  getState(): { assertionCalls: number };
}

export interface PluginContainer {
  transform(code: string, id: string, options?: { inMap?: unknown }): Promise<unknown>;
  resolveId(specifier: string, importer: string): Promise<{ id: string; external?: boolean | string } | null>;
}

interface Environment {
  pluginContainer: PluginContainer;
  moduleGraph: { invalidateAll(): void; onFileChange(file: string): void };
}

export interface Project {
  name: string;
  config: {
    root: string;
    dir?: string;
    exclude: string[];
    runner?: string;
    browser?: { enabled?: boolean };
    fsModuleCache?: boolean;
    experimental?: { fsModuleCache?: boolean; viteModuleRunner?: boolean };
  };
  /** Vite 5 has no environments, and is one itself. */
  vite: Environment & { environments?: Record<string, Environment>; config: { server: { fs: { allow: string[] } } } };
  createSpecification(file: string): Specification;
}

export interface Specification {
  project: Project;
  moduleId: string;
}

export interface Vitest {
  projects: Project[];
  config: { project?: string[]; passWithNoTests?: boolean; dangerouslyIgnoreUnhandledErrors?: boolean };
  specifications: {
    globTestSpecifications(filters?: string[]): Promise<Specification[]>;
    getRelevantTestSpecifications(filters?: string[]): Promise<Specification[]>;
  };
}
