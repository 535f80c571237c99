// The parts of Jest 29 and 30 that the adapter uses. The project brings its own Jest, so they are spelled out.
import type { Context } from "node:vm";

export interface ProjectConfig {
  id: string;
  rootDir: string;
  displayName?: { name: string };
  moduleFileExtensions: string[];
  setupFiles: string[];
  setupFilesAfterEnv: string[];
  testPathIgnorePatterns: string[];
  testRunner: string;
  transform: [pattern: string, path: string, options: unknown][];
  runtime?: string;
  /** Ours. It travels to the workers with the rest. */
  proofline?: { runtime: string; project?: string };
}

export interface GlobalConfig {
  rootDir: string;
  onlyChanged?: boolean;
  /** Jest 29. */
  testPathPattern?: string;
  /** Jest 30. */
  testPathPatterns?: { toExecutor(options: { rootDir: string }): { isMatch(path: string): boolean } };
}

export interface TestContext {
  config: ProjectConfig;
  hasteFS: { getAllFiles(): string[] };
}

export interface TestFile {
  context: TestContext;
  path: string;
}

export interface SearchSource {
  _context: TestContext;
  isTestFilePath(path: string): boolean;
  getTestPaths(config: GlobalConfig, ...rest: unknown[]): Promise<{ tests: TestFile[] }>;
}

export interface Resolver {
  resolveStubModuleName(from: string, name: string, options: object): string | null;
  resolveModule(from: string, name: string): string;
}

export interface Transformed {
  code: string;
  originalCode: string;
  sourceMapPath: string | null;
}

export interface ScriptTransformer {
  transform(file: string, options: unknown, source?: string): Transformed;
  transformAsync(file: string, options: unknown, source?: string): Promise<Transformed>;
}

export interface Environment {
  global: typeof globalThis;
  fakeTimers?: { _timerAPIs?: Record<string, unknown> } | null;
  getVmContext(): Context;
  handleTestEvent?(event: Event, state: State): unknown;
}

export interface Block {
  type: "describeBlock";
  name: string;
  mode?: string;
  parent?: Block;
  children: (Block | Test)[];
}

export interface Test {
  type: "test";
  name: string;
  mode?: string;
  parent: Block;
  fn: (...args: unknown[]) => unknown;
  concurrent?: boolean;
  failing?: boolean;
  timeout?: number;
  status?: string | null;
  duration?: number | null;
  invocations: number;
  numPassingAsserts?: number;
  errors: unknown[];
}

export interface Event {
  name: string;
  test?: Test;
  describeBlock?: Block;
  hook?: { type: string; timeout?: number };
  error?: unknown;
}

export interface State {
  rootDescribeBlock: Block;
  currentDescribeBlock: Block;
  hasFocusedTests: boolean;
  testNamePattern?: RegExp | null;
  testTimeout: number;
  unhandledErrors: unknown[];
}
