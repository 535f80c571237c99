// What instrumented code and the probe agree on.

/** The global through which instrumented code finds the probe. Where it is missing, that code runs as if plain. */
export const PROBE_GLOBAL = "__proofline";
/** `__pl(index)` marks a point in product code. */
export const HIT = "__pl";
/** `__plt(op, index, value, extra)` reports from test code, and gives `value` back. */
export const TELL = "__plt";

/** What `__pl` is told besides points. The probe for point `n` is `__pl(FIRST_POINT + n)`, with a 1 after it in a loop's head. */
export const MARK = { loadBegins: 0, loadEnds: 1 } as const;
export const FIRST_POINT = 2;
/** Stands before each bracket or semicolon that a probe adds, so that a function's own text can be given back. */
export const ADDED = `/*${HIT}*/`;

/** `__plx(step, call, value)` follows a product call under `--trace`. Without that flag it is nowhere in the text. */
export const TRACE = "__plx";
/** Around all that tracing adds, so that it can be taken out again. The space keeps a division from becoming a comment. */
export const TRACE_OPENS = " /*__plx<*/";
export const TRACE_CLOSES = "/*>__plx*/";
export const STEP = {
  /** `value` is the callee, and `call` the one that made this closure, if any. It gives the new call. */
  enter: 0,
  /** The same, for a closure that may count as part of the call that made it. */
  enterPart: 1,
  leave: 2,
  /** These two give `value` back. */
  pause: 3,
  resume: 4,
  /** `value` is about to be iterated, with a pause at each turn. They give what to iterate in its place. */
  iterate: 5,
  iterateAsync: 6,
} as const;

export const OP = {
  /** Only passes `value` on. */
  none: -1,
  /** The module's top level begins. */
  top: 0,
  /** A statement begins at the top level or in a `describe` body. */
  statement: 1,
  /** `value` is a `describe` callback, to be wrapped. */
  describe: 2,
  /** The callback of the test at this site begins. `value` is 1 if it takes fixtures. */
  body: 3,
  /** A fixture begins that later tests share. */
  fixture: 4,
  /** A loop of test code has made many turns. */
  loop: 5,
  /** An assertion: its operands are about to be evaluated; are evaluated; it passed; `value` is its promise. */
  begin: 6,
  arm: 7,
  pass: 8,
  settle: 9,
  /** A condition that guards a `throw` was evaluated. */
  guard: 10,
  /** The test said how many assertions to expect. */
  plan: 11,
  /** `expect(x)` with no matcher. */
  bare: 12,
  /** A variable that tests share is written, or read. `extra` is 1 for a read in a test that also calls it. */
  write: 13,
  read: 14,
  /** An import is used. `extra` is the key, where that is a variable. */
  use: 15,
  /** The global named `extra` is read. */
  global: 16,
  /** Product code is reached in a way that cannot be followed. */
  contact: 17,
  types: 18,
  /** The module at this index of `mocks` is mocked from here on. */
  mock: 19,
  /** `extra` gives an object, a key that is about to be replaced on it, and words for that. */
  replace: 20,
  /** The test at this site is declared, by a library that hands it to the runner only later. */
  declare: 21,
  /** `value` is about to start a process or a thread, unless it is a mock. */
  spawn: 22,
  /** `value` is a class that is about to be constructed, under a name of the test's own. */
  construct: 23,
  /** `value` is a hook's callback, to be wrapped if this is a setup file. */
  hook: 24,
  /** `value` is the subject of an assertion that asks for its truth. */
  truth: 25,
  /** `value` ends a wait, and is handed to other code or called back by it. */
  wait: 26,
  /** `value` is an assert function that is kept or passed on; a callee that may be one. */
  holdAssert: 27,
  callHeld: 28,
  /** In a test that seems to examine only its own values, a statement begins. `index` is 1 if it must run no product code. */
  ownStatement: 29,
  /** `value` is a mock whose calls such a test asks about, and `index` is how many of them are its own. */
  ownMock: 30,
  /** `value` is a path that the function `extra` is about to read (`index` 0) or write (1). */
  file: 31,
  /** As `guard`, and gives back the tally in which the next turns may count by themselves. */
  guardInLoop: 32,
  /** `value` is what an assertion that ends in a property came to, as `x.should.be.true` does. */
  property: 33,
  /** A library may be about to load a module, as rewire does. */
  load: 34,
  /** `value` is text that is about to be run as code. */
  evaluate: 35,
  /** As `callHeld`, for a callee that another file may have made an assert function. So many may be that it has no site. */
  callUnknown: 36,
} as const;

export interface AssertionSite {
  /** It looks like a tautology. */
  looksTautological?: true;
  /** It goes through `expect(…)`, so the runner counts it too. */
  counted?: true;
  /** It runs only on some path: in a callback, a branch or a `catch`. */
  conditional?: true;
  /** It fails whenever it is reached, as `expect.unreachable()` does. */
  sentinel?: true;
  /** It runs code that is meant to throw, so an assertion that fails inside it is expected. */
  expectsThrow?: true;
  /** It looks into a caught error, so an assertion that failed before it was under test. */
  examines?: true;
  /** Its failure proves nothing: a retrying helper runs it, or it may still be pending when the test ends. */
  excused?: true;
  /** It is caught in a loop over cases, so a later pass is no retry. */
  sweeps?: true;
}

export interface UseSite {
  /** Relative to the root. */
  path: string;
  /** The export's name, where known. */
  name?: string;
  /** The member that is read from the value, as in `Cart.MAX` or `namespace.total`. */
  key?: string;
  /** The member of that member which is merely named, as in `Cart.prototype.add`. */
  inner?: string;
  how: "read" | "call" | "new";
  /** The value is the whole module. */
  namespace?: true;
  /** Its exports are copied into an object, which for functions only names them. */
  copied?: true;
  /** The value is a member of the import, which may itself not exist, as a `const enum` does not. */
  isMember?: true;
  /** The module supports tests, and is not the product. */
  support?: true;
  /** The module is in the inventory, so it should have probes. */
  source?: true;
  /** The module runs unseen, so a function of it that is handed on may be called with no sign. */
  unmapped?: true;
  /** It was imported at run time, so `doMock` applies. */
  dynamic?: true;
  /** It was loaded past any mock, as by `requireActual`. */
  actual?: true;
}

export interface MockSite {
  path: string;
  /** `whole`: a factory replaces it all. `partial`: only `keys`. `auto`: functions and objects, but no primitive. */
  extent: "whole" | "partial" | "auto";
  keys: string[];
  /** It takes effect when its call runs, not before the imports. */
  late?: true;
}

/** What the probe must know of a file of test code. It is written into the instrumented text. */
export interface TestModule {
  key: string;
  path: string;
  assertions: AssertionSite[];
  uses: UseSite[];
  mocks: MockSite[];
  /** The names of top-level variables, by index; empty for inner ones. */
  variables: string[];
  /** Its own top-level functions, classes and constants, which hold nothing of the product. */
  own: string[];
  /** It imports the product, and so may pass its values on. */
  relays: boolean;
  /** Product modules imported for their effects alone. */
  effects: string[];
  /** The other test code that it imports. */
  imports: string[];
  /** Source files that are only there to serve tests. */
  serving: string[];
}

export type Hit = (index: number, value?: number) => number | undefined;
export type Step = (step: number, call: unknown, value?: unknown) => unknown;
export type Tell = (op: number, index: number, value?: unknown, extra?: unknown) => unknown;

export interface ProbeGlobal {
  /** `effects`: loading it does more than define things. */
  product(key: string, paths: string[], points: number, effects: boolean): Hit;
  /** `module` is a `TestModule` as JSON. */
  tests(module: string): Tell;
  steps(key: string): Step;
}

const DECLARES_OURS = new RegExp(`function (${HIT}|${TELL})\\(`);

/** Whether a module's text holds our probes or marks. */
export const isInstrumented = (code: string): boolean => DECLARES_OURS.test(code);
