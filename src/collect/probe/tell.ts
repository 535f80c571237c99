// Routes what instrumented test code reports.

import { armAssertion, beginAssertion, countGuard, passAssertion, settleAssertion } from "./assertions.ts";
import { beginStep, construct, contact, mockLate, read, readGlobal, use, write } from "./contacts.ts";
import { isMock } from "./fingerprint.ts";
import { activeRecorders } from "./frames.ts";
import type { Replacement } from "./leaks.ts";
import { type MockSite, OP, type Tell, type TestModule, type UseSite } from "./protocol.ts";

export type Callback = (...args: unknown[]) => unknown;

/** The reports that change who is at work, which the probe itself handles. */
export interface LifecycleListener {
  top(module: TestModule): void;
  describe(body: Callback): Callback;
  body(module: TestModule, site: number, takesFixtures: boolean): void;
  declare(module: TestModule, site: number): void;
  fixture(): void;
  loop(): void;
  replace(find: Replacement): void;
}

export function tellFor(module: TestModule, listener: LifecycleListener): Tell {
  const handlers: Record<number, (index: number, value: unknown, extra: unknown) => void> = {
    [OP.top]: () => listener.top(module),
    [OP.statement]: () => beginStep(false),
    [OP.body]: (index, value) => listener.body(module, index, value === 1),
    [OP.declare]: (index) => listener.declare(module, index),
    [OP.spawn]: (_index, value) => "Deno" in globalThis && !isMock(value) && contact("child-process"),
    [OP.fixture]: () => listener.fixture(),
    [OP.loop]: () => listener.loop(),
    [OP.begin]: (index) => beginAssertion(module, index),
    [OP.arm]: (index) => armAssertion(module, index),
    [OP.pass]: (index) => passAssertion(module, index),
    [OP.settle]: (index, value) => settleAssertion(module, index, value),
    [OP.guard]: (index) => countGuard(module, index),
    [OP.plan]: () => {
      for (const recorder of activeRecorders()) recorder.planned = true;
    },
    [OP.bare]: () => {
      for (const recorder of activeRecorders()) recorder.expects++;
    },
    [OP.write]: (index, value) => write(module, index, value),
    [OP.read]: (index, _value, isDriven) => read(module, index, isDriven === 1),
    [OP.use]: (index, value, key) => use(module.uses[index] as UseSite, value, key),
    [OP.construct]: (_index, value) => construct(value),
    [OP.global]: (_index, _value, name) => readGlobal(name as string),
    [OP.contact]: () => contact("read-export"),
    [OP.types]: () => {
      for (const recorder of activeRecorders()) recorder.contacts.add("types");
    },
    [OP.mock]: (index) => mockLate(module.mocks[index] as MockSite),
    [OP.replace]: (_index, _value, find) => listener.replace(find as Replacement),
  };
  return (op, index, value, extra) => {
    if (op === OP.describe) return listener.describe(value as Callback);
    handlers[op]?.(index, value, extra);
    return value;
  };
}
