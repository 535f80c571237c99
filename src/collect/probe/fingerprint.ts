import { types } from "node:util";
import { getOwnPropertyDescriptor, is, isArray, keys } from "./built-ins.ts";

const MOST_VALUES = 200;

export function isMock(value: unknown): boolean {
  if (typeof value !== "function") return false;
  return (
    "_isMockFunction" in value ||
    "isSinonProxy" in value ||
    ("original" in value && "restored" in value) ||
    (types.isProxy(value) && "mock" in Object(value)) ||
    hasCalls(value)
  );
}

function hasCalls(value: object): boolean {
  return isArray((value as { mock?: { calls?: unknown } }).mock?.calls);
}

/** Enough of a value's contents to notice that something filled it. It runs no getter and no proxy trap. */
export function fingerprint(root: unknown): unknown[] {
  const seen: unknown[] = [root];
  for (let at = 0; at < seen.length && seen.length < MOST_VALUES; at++) {
    const value = seen[at];
    if (typeof value !== "object" || value === null || types.isProxy(value)) continue;
    if (types.isMap(value) || types.isSet(value)) {
      seen.push(value.size);
      for (const member of value.values()) if (seen.push(member) > MOST_VALUES) break;
    } else if (isArray(value) || types.isTypedArray(value)) {
      seen.push(value.length, ...Array.prototype.slice.call(value, 0, MOST_VALUES));
    } else {
      const names = keys(value);
      seen.push(names.length, ...names.slice(0, MOST_VALUES).map((key) => getOwnPropertyDescriptor(value, key)?.value));
    }
  }
  return seen;
}

/** How often each spy in a fingerprint was called. */
export function callsIn(contents: readonly unknown[]): unknown[] {
  const spies = contents.filter(isMock) as { mock?: { calls?: unknown[] }; callCount?: number }[];
  return spies.map((spy) => spy.mock?.calls?.length ?? spy.callCount);
}

export function isSame(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((value, index) => is(value, b[index]));
}
