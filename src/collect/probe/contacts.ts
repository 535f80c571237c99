// An honest test can execute no product code itself: it reads a constant, or a variable that the product filled
// earlier. This follows those values, so that such a test is not taken for a fake.

import type { Contact } from "../../model/test-evidence.ts";
import { get, getOwnPropertyDescriptor, hasOwn, values } from "./built-ins.ts";
import { callsIn, fingerprint, isMock, isSame } from "./fingerprint.ts";
import { activeRecorders, settleHits } from "./frames.ts";
import { hasHits, productClock } from "./hits.ts";
import type { MockSite, TestModule, UseSite } from "./protocol.ts";
import { clockWithoutSupport, servingPaths } from "./support.ts";
import { epoch } from "./work-recorder.ts";

interface Variable {
  filled: boolean;
  /** Its value when it was last written, what was in that, and the activity then. */
  value?: unknown;
  contents?: unknown[];
  calls?: unknown[];
  /** The product may have called a spy in it. */
  spied?: boolean;
  activity: number;
  /** The step in which its contents were last compared. */
  comparedIn?: number;
}

let contacts = 0;
/** A step is a test, or one statement at the top level or in a `describe` body. */
let step = 0;
let activityAtStep = 0;
let inTest = false;
let mocks = new Map<string, MockSite>();
const variables = new Map<string, Variable[]>();
const testModules = new Map<string, TestModule>();
/** Whether loading had effects, for each product path that is loaded with probes. */
export const probedPaths = new Map<string, boolean>();
/** Inventory paths whose real exports a test used. */
export const usedPaths = new Set<string>();
/** The product's real functions and classes that test code has named. */
const named = new WeakSet<object>();
const globalsAtStart = new Set(Reflect.ownKeys(globalThis));
const environmentAtStart = new Map<string, string | undefined>();

/** Moves whenever the product runs or is reached. */
function activity(): number {
  if (servingPaths.size === 0) return productClock() + contacts;
  settleHits();
  return clockWithoutSupport() + contacts;
}

export function contact(kind: Contact): void {
  contacts++;
  for (const recorder of activeRecorders()) recorder.contacts.add(kind);
}

/** What the child ran is known only once the run is over. Until then, what it gives may be the product's. */
export function startChild(folder: string): void {
  contacts++;
  for (const recorder of activeRecorders()) recorder.children.push(folder);
}

/** The step in which test code last handed a module's name to a loader whose result is not followed. */
let loaderStep = -1;

export function expectLoad(): void {
  loaderStep = step;
}

/** A test loads a product module. What it reads from one that it imports is followed, so there only effects count. */
export function loadInTest(hasEffects: boolean): void {
  if (hasEffects || loaderStep === step) contact("loaded-module");
}

export function beginStep(isTest: boolean): void {
  step++;
  epoch.current++;
  activityAtStep = activity();
  inTest = isTest;
}

export function resetContacts(): void {
  mocks = new Map();
  usedPaths.clear();
  servingPaths.clear();
}

/** True if the module imports the product for effects that loading it really has. */
export function beginTestModule(module: TestModule): boolean {
  testModules.set(module.path, module);
  variables.set(module.key, []);
  for (const path of module.serving) servingPaths.add(path);
  for (const mock of module.mocks) if (!mock.late) mocks.set(mock.path, mock);
  return module.effects.some((path) => probedPaths.get(path));
}

/** Whether one file of test code imports another, through any number of others. */
export function isImportedBy(importer: string, path: string, seen = new Set<string>()): boolean {
  if (seen.has(importer)) return false;
  seen.add(importer);
  return (
    importer === path || (testModules.get(importer)?.imports.some((each) => isImportedBy(each, path, seen)) ?? false)
  );
}

export function mockLate(mock: MockSite): void {
  epoch.current++;
  mocks.set(mock.path, mock);
}

export function endLateMocks(): void {
  for (const mock of mocks.values()) if (mock.late) mocks.delete(mock.path);
}

/** True if the product may have had a part in the value. */
export function write(module: TestModule, index: number, value: unknown): boolean {
  const known = variables.get(module.key) ?? [];
  // While tests are being declared, one name can stand for many variables, as in a loop. One filled is enough.
  const filled = activity() !== activityAtStep || (!inTest && known[index]?.filled === true);
  const contents = filled ? undefined : fingerprint(value);
  known[index] = contents
    ? { filled, value, contents, calls: callsIn(contents), activity: activity() }
    : { filled, activity: 0 };
  return filled;
}

export function read(module: TestModule, index: number, isDriven = false): void {
  const variable = variables.get(module.key)?.[index];
  if (!variable) return;
  // `fill(list)` writes no variable. Compared once a step, before the step's own changes.
  if (variable.contents && variable.comparedIn !== step && variable.activity !== activity()) {
    variable.comparedIn = step;
    if (!variable.filled && !(inTest && hasHits())) {
      const contents = fingerprint(variable.value);
      variable.filled = !isSame(variable.contents, contents);
      variable.spied = !isSame(variable.calls ?? [], callsIn(contents));
    }
  }
  if (variable.filled || (variable.spied && !isDriven)) contact("read-filled");
}

function isMocked(site: UseSite, name: string | undefined, value: unknown): boolean {
  const mock = mocks.get(site.path);
  if (isMock(value)) return true;
  if (!mock || site.actual || (mock.late && !site.dynamic)) return false;
  if (mock.extent === "auto") return Object(value) === value;
  return mock.extent === "whole" || (name !== undefined && mock.keys.includes(name));
}

export function isModule(value: unknown): boolean {
  try {
    return get(value as object, Symbol.toStringTag) === "Module" || hasOwn(value as object, "__esModule");
  } catch {
    return false;
  }
}

function memberOf(value: unknown, key: string, isNamespace: boolean): unknown {
  if (Object(value) !== value) return undefined;
  try {
    // A namespace is made of getters. Any other getter is product code, which the test is about to run itself.
    if (isNamespace && isModule(value)) return get(value as object, key);
    return getOwnPropertyDescriptor(value, key)?.value;
  } catch {
    return undefined;
  }
}

/** Whether a support module's export may be the product's, passed on. One of its own variables is read instead. */
function isRelayed(path: string, name: string | undefined, seen = new Set<string>()): boolean {
  const module = testModules.get(path);
  if (!module || seen.has(path)) return false;
  seen.add(path);
  const index = name ? module.variables.indexOf(name) : -1;
  if (index >= 0) read(module, index);
  if (index >= 0 || (name && module.own.includes(name))) return false;
  // Support that we did not see loading may hold anything.
  return module.relays || module.imports.some((each) => !testModules.has(each) || isRelayed(each, name, seen));
}

export function use(site: UseSite, imported: unknown, computedKey?: unknown): void {
  const { how, namespace } = site;
  const key = site.key ?? (typeof computedKey === "string" ? computedKey : undefined);
  const name = namespace ? key : site.name;
  if (site.support && !isRelayed(site.path, name)) return;
  const member = key === undefined ? undefined : memberOf(imported, key, namespace === true);
  const value = namespace && key !== undefined ? member : imported;
  if (isMocked(site, name, value) || isMock(member)) return;
  if (site.source && !mocks.has(site.path)) usedPaths.add(site.path);
  if (typeof value === "function") named.add(value);
  if (site.isMember && value === undefined) return;
  const holdsFunctions = site.inner && (key === "prototype" || (namespace && isModule(member)));
  if (site.inner && holdsFunctions && typeof memberOf(member, site.inner, true) === "function") return;

  if (site.copied && namespace && values(Object(value)).every((each) => typeof each === "function")) return;
  const isStatic = !namespace && key !== undefined && key !== "name" && key !== "length";
  if (site.unmapped && (how !== "read" || typeof (member ?? value) === "function")) contact("ignored-code");
  else if (how === "new") contact("constructed");
  // A real call that reaches no probe went to a function that a library made for the product, or to a cache.
  else if (how === "call") contact("read-export");
  else if (typeof value !== "function" && (value !== undefined || !namespace)) contact("read-export");
  else if (isStatic && member !== undefined && typeof member !== "function") contact("read-export");
}

export function construct(value: unknown): void {
  if (named.has(value as object)) contact("constructed");
}

/** `name` is a global's, `env.NAME` for the environment, or `document`. */
export function readGlobal(name: string): void {
  if (productClock() === 0 || (inTest && activity() !== activityAtStep) || globalReadIn.get(name) === step) return;
  globalReadIn.set(name, step);
  if (isFilledGlobal(name)) contact("read-filled");
}
const globalReadIn = new Map<string, number>();

function isFilledGlobal(name: string): boolean {
  if (name.startsWith("env.")) return environment()[name.slice(4)] !== environmentAtStart.get(name.slice(4));
  if (name !== "document") return !globalsAtStart.has(name) && name in globalThis;
  const { document } = globalThis as { document?: { title: string; querySelector(query: string): unknown } };
  return Boolean(document?.title || document?.querySelector("body *, head *"));
}

/** Empty where Deno's permissions keep it from us. */
function environment(): NodeJS.ProcessEnv {
  const { Deno } = globalThis as { Deno?: { permissions: { querySync(query: object): { state: string } } } };
  return !Deno || Deno.permissions.querySync({ name: "env" }).state === "granted" ? process.env : {};
}

export function noteEnvironment(): void {
  for (const [name, value] of Object.entries(environment())) environmentAtStart.set(name, value);
}
