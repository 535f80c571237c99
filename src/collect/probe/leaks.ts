// A spy, a stubbed global or a fake clock has leaked when a test's own body put it there, and the next test's body
// finds the very same one. Hooks and the runner's own restoring have had their turn by then.
import { getOwnPropertyDescriptor, getPrototypeOf } from "./built-ins.ts";
import { isSame } from "./fingerprint.ts";

/** Evaluated again later: where the expression gives a fresh object for each test, the old spy harms nobody. */
export type Replacement = () => [host: unknown, key: PropertyKey, what: string];

interface Watched {
  test: string;
  find: Replacement;
  host: object;
  key: PropertyKey;
  what: string;
  before: unknown[];
  left?: unknown[];
}

let watched: Watched[] = [];
/** What each place held before any test replaced it. A test that puts that back has tidied up after another. */
let originals: Pick<Watched, "host" | "key" | "before">[] = [];

function stateOf(host: object, key: PropertyKey): unknown[] {
  const found = getOwnPropertyDescriptor(host, key);
  return [found?.value, found?.get, found?.set];
}

function locate(find: Replacement): ReturnType<Replacement> | undefined {
  try {
    return find();
  } catch {
    return undefined;
  }
}

/** A restored spy can stay in place, passing calls through, as Vitest's does on a module's export. */
function isInert(value: unknown): boolean {
  const { getMockImplementation, mock } = Object(value) as {
    getMockImplementation?(): unknown;
    mock?: { calls: unknown[] };
  };
  return (
    getMockImplementation !== undefined && getMockImplementation.call(value) === undefined && mock?.calls.length === 0
  );
}

export function watchReplacement(test: string, find: Replacement): void {
  const [host, key, what] = locate(find) ?? [];
  if (Object(host) !== host || key === undefined || what === undefined) return;
  if (watched.some((each) => each.host === host && each.key === key && each.test === test)) return;
  const place = { host: host as object, key, before: stateOf(host as object, key) };
  watched.push({ test, find, what, ...place });
  if (!originals.some((each) => each.host === host && each.key === key)) originals.push(place);
}

export function noteLeftBehind(): void {
  for (const each of watched) each.left ??= stateOf(each.host, each.key);
}

export function takeLeaks(): { test: string; what: string }[] {
  const ended = watched.filter((each) => each.left);
  watched = watched.filter((each) => !each.left);
  return ended.filter(({ find, host, key, before, left = [] }) => {
    const state = stateOf(host, key);
    const first = originals.find((each) => each.host === host && each.key === key)?.before ?? before;
    const isBack = [before, first].some((earlier) => isSame(state, earlier) || isRestored(host, key, earlier));
    return locate(find)?.[0] === host && isSame(state, left) && !isBack;
  });
}

/** Restoring an inherited method leaves an own property that holds the original. */
function isRestored(host: object, key: PropertyKey, before: unknown[]): boolean {
  const [value] = stateOf(host, key);
  const inherited =
    before.every((each) => each === undefined) && value !== undefined && value === getPrototypeOf(host)?.[key];
  return inherited || isInert(value) || (host === globalThis && givesSame(before[1], value));
}

/** A global that was a getter, as `crypto` is, comes back as a plain value when it is put back by hand. */
function givesSame(getter: unknown, value: unknown): boolean {
  try {
    return typeof getter === "function" && getter.call(globalThis) === value;
  } catch {
    return false;
  }
}

export function forgetLeaks(): void {
  originals = [];
  watched = [];
}
