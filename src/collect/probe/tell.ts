// Routes what instrumented test code reports. A mark in a loop mostly repeats itself, and then costs a comparison.

import { isBuiltin } from "node:module";
import { holdAssert, isAssertCallee } from "./assert-functions.ts";
import {
  armAssertion,
  beginAssertion,
  countGuard,
  dropIfUncalled,
  noteTruth,
  passAssertion,
  type Repeat,
  repeatOf,
  settleAssertion,
} from "./assertions.ts";
import { beginStep, construct, contact, expectLoad, mockLate, read, readGlobal, use, write } from "./contacts.ts";
import { accessFile } from "./files.ts";
import { isMock } from "./fingerprint.ts";
import { activeRecorders } from "./frames.ts";
import type { Replacement } from "./leaks.ts";
import { type MockSite, OP, type Tell, type TestModule, type UseSite } from "./protocol.ts";
import { epoch } from "./work-recorder.ts";

export type Callback = (...args: unknown[]) => unknown;

/** The reports that depend on who is at work, or change it, which the probe itself handles. */
export interface LifecycleListener {
  top(module: TestModule): void;
  describe(body: Callback): Callback;
  hook(module: TestModule, body: Callback): Callback;
  body(module: TestModule, site: number, takesFixtures: boolean): void;
  declare(module: TestModule, site: number): void;
  fixture(): void;
  plan(): void;
  unplacedAssertion(): void;
  loop(): void;
  evaluate(): void;
  replace(find: Replacement): void;
  isInBody(): boolean;
  ownStatement(mustBeQuiet: boolean): void;
  ownMock(mock: unknown, ownCalls: number): void;
}

type Handler = (index: number, value: unknown, extra: unknown) => void;

function handlersFor(module: TestModule, listener: LifecycleListener): Record<number, Handler> {
  return {
    [OP.top]: () => listener.top(module),
    [OP.statement]: () => beginStep(false),
    [OP.body]: (index, value) => listener.body(module, index, value === 1),
    [OP.declare]: (index) => listener.declare(module, index),
    [OP.spawn]: (_index, value) => "Deno" in globalThis && !isMock(value) && contact("child-process"),
    [OP.loop]: () => listener.loop(),
    [OP.fixture]: () => listener.fixture(),
    [OP.begin]: (index) => beginAssertion(module, index),
    [OP.truth]: (index, value) => noteTruth(module, index, value),
    [OP.property]: (index, value) => dropIfUncalled(module, index, value),
    [OP.settle]: (index, value) => settleAssertion(module, index, value),
    [OP.plan]: () => listener.plan(),
    [OP.bare]: () => {
      for (const recorder of activeRecorders()) recorder.expects++;
    },
    // Vitest's context is a function too. A wait in a hook is for the set-up, and checks nothing.
    [OP.wait]: (index, value) =>
      typeof value === "function" && !("task" in value) && listener.isInBody() && countGuard(module, index),
    [OP.holdAssert]: (_index, value) => holdAssert(value),
    [OP.callHeld]: (index, value, members) => isAssertCallee(value, members as string) && countGuard(module, index),
    [OP.callUnknown]: (_index, value, members) =>
      isAssertCallee(value, members as string) && listener.unplacedAssertion(),
    [OP.ownStatement]: (index) => listener.ownStatement(index === 1),
    [OP.ownMock]: (index, value) => listener.ownMock(value, index),
    [OP.construct]: (_index, value) => construct(value),
    [OP.global]: (_index, _value, name) => readGlobal(name as string),
    [OP.file]: (index, value, callee) => accessFile(value, index === 1, callee),
    [OP.contact]: (_index, specifier) =>
      (typeof specifier === "string" && isBuiltin(specifier)) || contact("read-export"),
    [OP.load]: () => expectLoad(),
    [OP.evaluate]: () => listener.evaluate(),
    [OP.types]: () => {
      for (const recorder of activeRecorders()) recorder.contacts.add("types");
    },
    [OP.mock]: (index) => mockLate(module.mocks[index] as MockSite),
    [OP.replace]: (_index, _value, find) => listener.replace(find as Replacement),
  };
}

export function tellFor(module: TestModule, listener: LifecycleListener): Tell {
  const handlers = handlersFor(module, listener);
  // The epoch in which each was last reported.
  const used = new Int32Array(module.uses.length);
  const wasRead = new Int32Array(module.variables.length);
  const filled = new Int32Array(module.variables.length);
  const usedValues: unknown[] = module.uses.map(() => undefined);
  const repeats: (Repeat | undefined)[] = module.assertions.map(() => undefined);

  function assertion(op: number, index: number): void {
    const repeat = repeats[index];
    if (repeat?.epoch === epoch.current && repeat.recorder.open.length === (op === OP.pass ? 1 : 0)) {
      const { recorder, open } = repeat;
      if (op !== OP.pass) open.tally.count++;
      if (op === OP.arm) recorder.open[0] = open;
      if (op === OP.arm && open.site.counted) recorder.expects++;
      if (op !== OP.pass || (recorder.open[0] === open && recorder.open.pop())) return;
    }
    if (op === OP.arm) armAssertion(module, index);
    else if (op === OP.pass) passAssertion(module, index);
    else countGuard(module, index);
    repeats[index] = op === OP.arm ? undefined : repeatOf(module, index);
  }

  function report(op: number, index: number, value: unknown, extra: unknown): unknown {
    if (op === OP.describe) return listener.describe(value as Callback);
    if (op === OP.hook) return typeof value === "function" ? listener.hook(module, value as Callback) : value;
    if (op === OP.guardInLoop) {
      assertion(OP.guard, index);
      return repeats[index]?.open.tally;
    }
    if (op === OP.use) {
      use(module.uses[index] as UseSite, value, extra);
      used[index] = extra === undefined ? epoch.current : 0;
      usedValues[index] = value;
    } else if (op === OP.read) {
      read(module, index, extra === 1);
      wasRead[index] = extra === 1 ? 0 : epoch.current;
    } else if (op === OP.write) filled[index] = write(module, index, value) ? epoch.current : 0;
    else handlers[op]?.(index, value, extra);
    return value;
  }

  // Small, so that the engine inlines it and keeps only the branch of the mark at hand.
  return (op, index, value, extra) => {
    if (op === OP.none) return value;
    if (op === OP.use && used[index] === epoch.current && usedValues[index] === value) return value;
    if (op === OP.read && wasRead[index] === epoch.current) return value;
    if (op === OP.write && filled[index] === epoch.current) return value;
    if (op === OP.arm || op === OP.pass || op === OP.guard) assertion(op, index);
    else return report(op, index, value, extra);
    return value;
  };
}
