// Looks for each old assertion among the new ones, wherever it went. Only what cannot be found is reported, so a test
// may be renamed, moved, split, merged or put in a table.
import { groupBy } from "../../model/lists.ts";
import { NOTHING, type Softening } from "./change.ts";
import type { Claim } from "./claim.ts";
import type { Guard } from "./evaluate.ts";
import { gainedFields } from "./gained-fields.ts";
import type { Assertion, Test } from "./read-tests.ts";
import { facetsOf, isNarrower, literalsIn, relationOf } from "./strength.ts";
import { contains } from "./term.ts";

const OF_VALUE = /^(A snapshot|An expected value) changed along/;

interface Placed {
  assertion: Assertion;
  test: Test;
  /** How it may fail to count, though it is there. */
  weakness?: string;
}

function weaknessOf(assertion: Assertion, test: Test, narrows: Map<Guard, boolean>): string | undefined {
  const vouched = (each: Assertion, guard: Guard): boolean =>
    !each.guards.includes(guard) && !!guard.condition && contains(guard.condition, each.subject);
  for (const guard of assertion.guards.filter(({ excused }) => !excused)) {
    if (guard.kind === "catch" && assertion.matcher !== "fail") return "An assertion's failure is now caught";
    // `expect(r.ok).toBe(true); if (r.ok) …` only narrows a type.
    if (guard.kind !== "condition") continue;
    narrows.set(guard, narrows.get(guard) ?? test.assertions.some((each) => vouched(each, guard)));
    if (!narrows.get(guard)) return "An assertion now runs only on a condition";
  }
  return undefined;
}

const isOff = (test: Test): boolean => !!test.off && test.off.why !== "skipped on a condition";
const inOpenLoop = ({ guards }: Assertion): boolean => guards.some(({ kind, excused }) => kind === "loop" && !excused);

function placedIn(tests: readonly Test[]): Placed[] {
  const narrows = new Map<Guard, boolean>();
  const place = (test: Test): Placed[] =>
    test.assertions.map((assertion) => ({ assertion, test, weakness: weaknessOf(assertion, test, narrows) }));
  return tests.filter((test) => !isOff(test)).flatMap(place);
}

function isImplied(old: Claim, claims: readonly Claim[]): boolean {
  const holds = (now: Claim): boolean =>
    now.subject.key === old.subject.key ? relationOf(old, now) === "kept" : facetsOf(now).some(holds);
  return claims.some(holds) || (facetsOf(old).length > 0 && facetsOf(old).every((facet) => isImplied(facet, claims)));
}

/** Takes each old assertion that lives on out of `lost`, and each new one that stands for an old one out of `fresh`. */
function settle(lost: Set<Placed>, fresh: Set<Placed>, pairs: Map<Test, Test>): Map<Test, Set<Test>> {
  const heirs = new Map<Test, Set<Test>>();
  const byTest = groupBy([...fresh], ({ test }) => test);
  const byShape = groupBy([...fresh], ({ assertion }) => assertion.subject.shape);
  const inPair = (old: Placed): Placed[] => byTest.get(pairs.get(old.test) as Test) ?? [];
  const anywhere = (old: Placed): Placed[] => byShape.get(old.assertion.subject.shape) ?? [];
  const counts = (old: Placed, now: Placed): boolean =>
    (!now.weakness || !!old.weakness) && (!now.test.off || !!old.test.off || pairs.get(old.test) === now.test);
  function pass(among: (old: Placed) => Placed[], same: (old: Assertion, now: Assertion) => boolean): void {
    for (const old of lost) {
      const now = among(old).find(
        (each) =>
          fresh.has(each) &&
          same(old.assertion, each.assertion) &&
          relationOf(old.assertion, each.assertion) === "kept" &&
          counts(old, each),
      );
      if (!now) continue;
      lost.delete(old);
      fresh.delete(now);
      heirs.set(old.test, (heirs.get(old.test) ?? new Set()).add(now.test));
    }
  }
  const sameSubject = (old: Assertion, now: Assertion): boolean => old.subject.key === now.subject.key;
  const sameClaim = (old: Assertion, now: Assertion): boolean =>
    old.kind === now.kind && old.not === now.not && old.expected?.shape === now.expected?.shape;
  const identical = (old: Assertion, now: Assertion): boolean => sameSubject(old, now) && sameClaim(old, now);
  pass(inPair, identical);
  pass(anywhere, identical);

  // One new assertion may stand for several old ones: an object for its fields, a loop for its rows.
  const added = new Set(fresh);
  const paired = new Set(pairs.values());
  const inNewTests = [...fresh].filter(({ test }) => !paired.has(test));
  const nearby = (old: Placed): Placed[] =>
    [...inPair(old).filter((each) => added.has(each)), ...inNewTests].filter((each) => counts(old, each));
  pass(inPair, sameSubject);
  pass(anywhere, sameSubject);
  pass(inPair, sameClaim);
  pass(anywhere, sameClaim);
  for (const old of lost) {
    const { assertion } = old;
    const others = nearby(old).map((each) => each.assertion);
    // Tests that are merged need say what they had in common only once.
    const merged = [...(heirs.get(old.test) ?? [])].filter((heir) => heir !== pairs.get(old.test) || isShared(heir));
    const repeated = merged.some((heir) => heir.assertions.some((now) => identical(assertion, now)));
    const looped = others.some(
      (now) => inOpenLoop(now) && !inOpenLoop(assertion) && !now.expected?.constant && now.kind === assertion.kind,
    );
    const isRow = (now: Assertion): boolean =>
      now.guards.some(({ isTable }) => isTable) && !inOpenLoop(assertion) && now.text === assertion.text;
    const throwsOutright = assertion.matcher === "fail" && others.some((now) => now.kind === "throws" && !now.caught);
    const wider = others.filter((now) => now.subject.key !== assertion.subject.key);
    if (repeated || looped || others.some(isRow) || throwsOutright || isImplied(assertion, wider)) lost.delete(old);
  }
  function isShared(heir: Test): boolean {
    return [...heirs.values()].filter((each) => each.has(heir)).length > 1;
  }
  return heirs;
}

const literalsOf = ({ expected }: Assertion): string[] => (expected ? literalsIn(expected) : []);

/** What became of an assertion that was not found as it was. Undefined where its successor may be just as good. */
function fateOf(old: Placed, now: Placed, motive: string | undefined): string | undefined {
  const was = old.assertion;
  const is = now.assertion;
  const relation = relationOf(was, is);
  if (relation === "loosened" || isNarrower(was, is)) return "An assertion was loosened";
  if (now.weakness && !old.weakness) return now.weakness;
  const respelled =
    was.subject.key !== is.subject.key && literalsOf(was).every((each) => literalsOf(is).includes(each));
  const hasGrown =
    was.kind === "snapshot" && gainedFields(String(was.expected?.value), String(is.expected?.value)).length > 0;
  if (relation === "kept" || hasGrown || !motive || (respelled && was.not === is.not)) return undefined;
  return `${was.kind === "snapshot" ? "A snapshot" : "An expected value"} changed ${motive}`;
}

function successorOf({ assertion: was }: Placed, candidates: readonly Placed[], loosely: boolean): Placed | undefined {
  const tests: ((is: Assertion) => boolean)[] = loosely
    ? [(is) => is.subject.shape === was.subject.shape, (is) => contains(is.subject, was.subject), () => true]
    : [(is) => is.subject.key === was.subject.key];
  return tests.map((test) => candidates.find(({ assertion }) => test(assertion))).find(Boolean);
}

/** A new expected value counts only where it could be hiding something, which `motiveIn` puts in words. */
export function compareTests(
  before: readonly Test[],
  after: readonly Test[],
  pairs: Map<Test, Test>,
  motiveIn: (test: Test) => string | undefined,
): Softening[] {
  const lost = new Set(placedIn(before));
  const fresh = new Set(placedIn(after));
  const heirs = settle(lost, fresh, pairs);
  const found: Softening[] = [];
  const say = (test: Test, line: number | undefined, what: string, was: string, is: string): number =>
    found.push({
      file: test.file,
      test: test.name,
      line,
      what,
      before: was,
      after: is,
      ...(OF_VALUE.test(what) && { isOfValue: true }),
    });
  const lostIn = groupBy([...lost], ({ test }) => test);
  const freshIn = groupBy([...fresh], ({ test }) => test);

  for (const old of before.filter((test) => !isOff(test))) {
    const now = pairs.get(old);
    const missing = new Set(lostIn.get(old));
    const isGone = missing.size === old.assertions.length && !heirs.has(old);
    if (now?.off && now.off.why !== old.off?.why && (!isOff(now) || isGone || missing.size > 0)) {
      say(now, now.line, `The test is now ${now.off.why}`, old.text, now.off.text);
      continue;
    }
    // A parent of subtests has no assertions of its own, and lives on in them.
    const isParent = old.assertions.length === 0 && before.some(({ name }) => name.startsWith(`${old.name} > `));
    if (!now && isGone && !isParent) {
      say(old, undefined, "The test was removed", old.text, NOTHING);
      continue;
    }
    const homes = [...new Set([...(now ? [now] : []), ...(heirs.get(old) ?? [])])];
    for (const loosely of [false, true]) {
      for (const each of missing) {
        const candidates = homes.flatMap((home) => freshIn.get(home) ?? []).filter((other) => fresh.has(other));
        const successor = successorOf(each, candidates, loosely);
        if (!successor) continue;
        missing.delete(each);
        fresh.delete(successor);
        const what = fateOf(each, successor, motiveIn(old));
        if (what) say(successor.test, successor.assertion.line, what, ...contrast(each, successor));
      }
    }
    const [home = old] = homes;
    for (const each of missing) say(home, home.line, "An assertion was removed", shown(each), NOTHING);
  }
  return found;
}

/** Before and after. Where the assertion reads the same, the change is in what surrounds it or in what its names hold. */
function contrast(old: Placed, now: Placed): [string, string] {
  const was = shown(old, now);
  const is = shown(now, old);
  if (was !== is) return [was, is];
  const around = now.assertion.guards.some(({ kind }) => kind === "catch") ? "inside a try" : "on a condition";
  return [
    old.assertion.text,
    `the same, ${now.weakness && !old.weakness ? around : "but a name in it holds something else"}`,
  ];
}

/** Where the text alone would not show the difference, as in a table or a helper, the value stands beside it. */
function shown({ assertion }: Placed, other?: Placed): string {
  const { text, expected, guards } = assertion;
  const hidden = other
    ? text === other.assertion.text
    : guards.some(({ kind }) => kind === "loop") || !text.includes(`${expected?.value}`);
  return hidden && expected?.kind === "value" ? `${text} with ${String(expected.value).slice(0, 80)}` : text;
}
