import { ANONYMOUS, isAnonymous } from "../../model/anonymous.ts";
import { groupBy } from "../../model/lists.ts";
import type { FunctionReport } from "../../model/report.ts";

const anonymousIn = (functions: readonly FunctionReport[]): FunctionReport[] =>
  functions.filter(({ name, hash }) => hash !== undefined && isAnonymous(name));

/**
 * The functions of `before` by the names that `after` has for them, where only one of the two names anonymous functions
 * by their context. They pair off by their text, and the edited ones by their order.
 */
export function namedAsIn(after: readonly FunctionReport[], before: FunctionReport[]): FunctionReport[] {
  const earlier = anonymousIn(before);
  const later = anonymousIn(after);
  const hasContexts = (some: FunctionReport[]): boolean => some.some(({ name }) => name !== ANONYMOUS);
  if (hasContexts(earlier) === hasContexts(later)) return before;

  const names = new Map<FunctionReport, string>();
  const taken = new Set<FunctionReport>();
  const pairBy = (keyOf: (each: FunctionReport) => string): void => {
    const free = groupBy(
      later.filter((each) => !taken.has(each)),
      keyOf,
    );
    for (const old of earlier) {
      const now = names.has(old) ? undefined : free.get(keyOf(old))?.shift();
      if (!now) continue;
      names.set(old, now.name);
      taken.add(now);
    }
  };
  pairBy(({ file, hash }) => `${file}\0${hash}`);
  pairBy(({ file }) => file);
  return before.map((each) => ({ ...each, name: names.get(each) ?? each.name }));
}
