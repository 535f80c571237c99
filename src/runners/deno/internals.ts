// The parts of Deno that we rely on. All are public but `LOCATION`, which changes only where Deno's own report says that
// a test is.
import { missingNames } from "../internals.ts";

export const NEWEST_MAJOR = 2;

/** Where Deno's reports say that a test is. Without it they would name our file. */
export const LOCATION = Symbol.for("Deno.test.location");

/** Checked in each test file's isolate, before the file loads. */
export const missingIn = (Deno: DenoGlobal, Module: unknown): string[] => [
  ...missingNames("Deno", Deno, ["test.only", "test.ignore", ...HOOKS.map((hook) => `test.${hook}`)]),
  ...missingNames("node:module", Module, ["registerHooks"]),
];

export type TestFunction = (...args: unknown[]) => unknown;

export interface Definition {
  name?: string;
  fn?: TestFunction;
  ignore?: boolean;
  only?: boolean;
  timeout?: number;
}

export interface Context {
  name: string;
  step(...args: unknown[]): Promise<boolean>;
}

export const HOOKS = ["beforeAll", "beforeEach", "afterEach", "afterAll"] as const;
export type HookName = (typeof HOOKS)[number];

export type Register = ((...args: unknown[]) => void) & { each?(cases: unknown[]): (...args: unknown[]) => void };

export interface DenoGlobal {
  mainModule: string;
  exitCode: number;
  Command: { prototype: object };
  test: Register & { only: Register; ignore: Register } & Record<HookName, (fn: TestFunction) => void>;
}

export interface UncaughtEvent {
  type: string;
  defaultPrevented: boolean;
  error?: unknown;
  reason?: unknown;
}
