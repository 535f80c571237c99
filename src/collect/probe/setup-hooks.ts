// A setup file's hooks run for every test of the project, so what they do shows nothing about any one of them.
import { apply, get } from "./built-ins.ts";
import type { Callback } from "./tell.ts";

/** `begin` is called as the hook begins, and what it gives as the hook ends. So too for a clean-up that the hook returns. */
export function bracketed(hook: Callback, begin: () => (() => void) | undefined): Callback {
  const withCleanUp = (result: unknown): unknown =>
    typeof result === "function" ? bracketed(result as Callback, begin) : result;
  return new Proxy(hook, {
    // Vitest reads the names of fixtures from a hook's text.
    get: (target, key) => (key === "toString" ? () => target.toString() : get(target, key)),
    apply(target, self, args) {
      const end = begin();
      if (!end) return apply(target, self, args);
      let result: unknown;
      try {
        result = apply(target, self, args);
        return result instanceof Promise ? result.then(withCleanUp).finally(end) : withCleanUp(result);
      } finally {
        if (!(result instanceof Promise)) end();
      }
    },
  });
}
