// The parts of Deno's API that the adapter uses.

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
