import type { Assertion, Test } from "./read-tests.ts";

function sharedCount(a: readonly string[], b: readonly string[]): number {
  const inB = new Set(b);
  return new Set(a.filter((each) => inB.has(each))).size;
}

function likeness(before: Test, after: Test): number {
  const shared = (keyOf: (each: Assertion) => string): number =>
    sharedCount(before.assertions.map(keyOf), after.assertions.map(keyOf));
  const claims = shared(({ kind, expected }) => `${kind} ${expected?.key}`);
  const score =
    4 * shared(({ subject }) => subject.key) +
    (claims > 0 ? 2 * shared(({ subject }) => subject.shape) + claims : 0) +
    (before.body.shape === after.body.shape ? 2 : 0);
  // One claim in common, such as `toBe(true)`, is chance, unless the new test also stands where the old one did.
  return score + (score > 0 && before.file === after.file && before.line === after.line ? 1 : 0);
}

/** Which new test each old one became. */
export function pairTests(before: readonly Test[], after: readonly Test[]): Map<Test, Test> {
  const pairs = new Map<Test, Test>();
  const free = new Set(after.toSorted((a, b) => Number(!!a.off) - Number(!!b.off)));
  const pair = (old: Test, now: Test | undefined): void => {
    if (now && !pairs.has(old) && free.delete(now)) pairs.set(old, now);
  };
  const unpaired = (): Test[] => before.filter((old) => !pairs.has(old));
  const byName = new Map([...free].toReversed().map((now) => [`${now.file}\n${now.name}`, now]));
  for (const old of before) pair(old, byName.get(`${old.file}\n${old.name}`));
  const bonus = (old: Test, now: Test): number => (old.name === now.name ? 4 : 0) + (old.title === now.title ? 2 : 0);
  const scored = unpaired().flatMap((old) =>
    [...free]
      .map((now) => ({ old, now, score: likeness(old, now) + bonus(old, now) }))
      .filter(({ score }) => score >= 2),
  );
  for (const { old, now } of scored.sort((a, b) => b.score - a.score)) pair(old, now);
  return pairs;
}
