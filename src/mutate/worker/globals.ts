/** Not enumerable, so that a test of which globals exist does not see them. */
export function installGlobals(globals: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(globals))
    Object.defineProperty(globalThis, name, { value, configurable: true });
}

/**
 * Remembers the process's globals, environment, listeners and simulated page, and gives a function that puts them back. A fresh module
 * load alone would keep a cache that the product holds on `globalThis`, and with it the work of an earlier mutant.
 */
export function rememberGlobals(): () => void {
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
      // Runners and Node's own modules define theirs on first use, and only once.
      if (!globals.has(key) && !/vitest|vite_|jest|chai|expect|matchers|undici|nodejs/i.test(String(key))) {
        Reflect.deleteProperty(scope, key);
      }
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
