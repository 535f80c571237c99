/** Not enumerable, so that a test of which globals exist does not see them. */
export function installGlobals(globals: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(globals))
    Object.defineProperty(globalThis, name, { value, configurable: true });
}

/** Assertion libraries and Node's own modules define their globals on first use, and only once. */
const DEFINED_ONCE = /chai|expect|matchers|undici|nodejs/i;

/**
 * Remembers the process's globals, environment, listeners and simulated page, and gives a function that puts them back. A fresh module
 * load alone would keep a cache that the product holds on `globalThis`, and with it the work of an earlier mutant.
 * Globals whose names match `ofRunner` stay.
 */
export function rememberGlobals(ofRunner?: RegExp): () => void {
  const scope = globalThis as Record<PropertyKey, unknown>;
  const globals = new Map(Reflect.ownKeys(scope).map((key) => [key, Object.getOwnPropertyDescriptor(scope, key)]));
  const env = { ...process.env };
  const events = process as NodeJS.EventEmitter;
  const listeners = new Set(events.eventNames().flatMap((name) => events.listeners(name)));

  const page = scope.document as { documentElement?: { innerHTML: string } } | undefined;
  const html = page?.documentElement?.innerHTML;

  return () => {
    if (page?.documentElement && html !== undefined) {
      page.documentElement.innerHTML = html;
      for (const name of ["localStorage", "sessionStorage"]) (scope[name] as { clear?(): void } | undefined)?.clear?.();
    }
    for (const key of Reflect.ownKeys(scope)) {
      const isKept = globals.has(key) || DEFINED_ONCE.test(String(key)) || ofRunner?.test(String(key));
      if (!isKept) Reflect.deleteProperty(scope, key);
    }
    for (const [key, was] of globals) {
      if (was && "value" in was && !Object.is(scope[key], was.value)) Reflect.defineProperty(scope, key, was);
    }
    for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
    for (const [name, value] of Object.entries(env)) if (process.env[name] !== value) process.env[name] = value;
    for (const name of events.eventNames()) {
      for (const each of events.listeners(name)) if (!listeners.has(each)) events.off(name, each as () => void);
    }
  };
}

const CLASSES = [Object, Function, Array, String, Number, Error, TypeError, Promise, Map, Set, Date, RegExp];
const BUILT_INS: object[] = [JSON, Math, ...CLASSES, ...CLASSES.map(({ prototype }) => prototype)];
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;

/** The same for the language's own objects, which a mutant that walks one prototype too far writes to. */
export function rememberBuiltIns(): () => void {
  const shapes = BUILT_INS.map(
    (object) => new Map(ownKeys(object).map((key) => [key, getOwnPropertyDescriptor(object, key)])),
  );
  return () =>
    BUILT_INS.forEach((object, at) => {
      for (const key of ownKeys(object)) if (!shapes[at]?.has(key)) deleteProperty(object, key);
      for (const [key, was] of shapes[at] ?? []) {
        const now = getOwnPropertyDescriptor(object, key);
        const isSame =
          now && Object.is(now.value, was?.value) && now.get === was?.get && now.writable === was?.writable;
        if (was && !isSame) defineProperty(object, key, { __proto__: null, ...was } as PropertyDescriptor);
      }
    });
}
