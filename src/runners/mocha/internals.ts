// Every private name of Mocha's that we rely on: the modules behind its command, and a few fields of its classes.
import type { EventEmitter } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { missingNames } from "../internals.ts";

export const OLDEST_MAJOR = 8;
export const NEWEST_MAJOR = 12;

export interface Runnable {
  type: "test" | "hook";
  title: string;
  file?: string;
  parent?: Suite;
  pending?: boolean;
  duration?: number;
  timeout(milliseconds?: unknown): unknown;
  run(done: (error?: unknown) => void): unknown;
}

export interface Test extends Runnable {
  isPending(): boolean;
  fullTitle(): string;
  /** The first try, where this is a later one. */
  retriedTest(): Test | undefined;
}

export interface Suite extends EventEmitter {
  title: string;
  file?: string;
  root: boolean;
  parent?: Suite;
  tests: Test[];
  suites: Suite[];
  _onlyTests: Test[];
  _onlySuites: Suite[];
  addTest(test: Test): Suite;
  getHooks(kind: HookKind): Runnable[];
}

export const HOOK_KINDS = ["beforeAll", "beforeEach", "afterEach", "afterAll"] as const;
export type HookKind = (typeof HOOK_KINDS)[number];

export interface Run extends EventEmitter {
  abort(): void;
  dispose(): void;
}

/** Mocha takes `--no-watch` for a flag of Node's, and would start Node a second time to pass it on. */
export const NO_WATCH = "--watch=false";

export interface Options {
  /** The files, folders and globs of the command line and of the configs. */
  _: string[];
  require?: string[];
  file?: string[];
  parallel?: boolean;
  jobs?: number;
  "node-option"?: string[];
  [name: string]: unknown;
}

export interface Mocha {
  suite: Suite;
  files: string[];
  options: Options;
  isWorker: boolean;
  lazyLoadFiles(isLazy: boolean): unknown;
  cleanReferencesAfterRun(isCleaned: boolean): unknown;
  rootHooks(hooks?: object): unknown;
  loadFilesAsync(): Promise<void>;
  run(done?: (failures: number) => void): Run;
}

export interface MochaClass {
  new (options: object): Mocha;
  prototype: Mocha;
  Suite: { prototype: Suite };
  Runnable: { prototype: Runnable };
}

export interface Internals {
  Mocha: MochaClass;
  loadOptions(args: string[]): Options;
  isNodeFlag(name: string): boolean;
  /** Ends the process where it finds none. */
  collectFiles(options: object): string[];
}

/** The scripts at which its processes start: its command, the same again with flags for Node, and a worker of `--parallel`. */
export const SCRIPTS = {
  command: /[\\/]mocha[\\/]bin[\\/]mocha(\.js)?$/,
  again: /[\\/]mocha[\\/]lib[\\/]cli[\\/](cli|index)(\.c?js)?$|[\\/]mocha[\\/]lib[\\/]cli$/,
  worker: /[\\/]mocha[\\/]lib[\\/]nodejs[\\/]worker\.c?js$/,
};

export function loadInternals(folder: string): Internals {
  const require = createRequire(join(folder, "package.json"));
  const load = (name: string) => {
    const path = join(folder, "lib", name);
    return require(existsSync(`${path}.cjs`) ? `${path}.cjs` : path);
  };
  return {
    Mocha: load("mocha"),
    loadOptions: (args) => load("cli/options").loadOptions(args),
    isNodeFlag: (name) => load("cli/node-flags").isNodeFlag(name),
    collectFiles(options) {
      const found = load("cli/collect-files")(options);
      return found.files ?? found;
    },
  };
}

export function missingIn({ Mocha }: Internals): string[] {
  return missingNames("Mocha", Mocha, [
    ...["prototype.loadFilesAsync", "prototype.lazyLoadFiles", "prototype.run"],
    ...["Suite.prototype.addTest", "Suite.prototype.getHooks", "Runnable.prototype.run", "Runnable.prototype.timeout"],
  ]);
}

/** Takes tests and suites out of a suite, so that neither they nor their hooks run. */
export function removeFrom(suite: Suite, isRemoved: (child: Test | Suite) => boolean): void {
  const without = <Child extends Test | Suite>(children: Child[]): Child[] =>
    children.filter((each) => !isRemoved(each));
  suite.tests = without(suite.tests);
  suite.suites = without(suite.suites);
  suite._onlyTests = without(suite._onlyTests);
  suite._onlySuites = without(suite._onlySuites);
}

export const isTimeout = (error: unknown): boolean =>
  /^Timeout of \d+ms exceeded/.test(String((error as Error | undefined)?.message));
