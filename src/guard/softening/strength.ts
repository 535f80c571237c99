// Whether one claim still says all that another said.
import type { Claim } from "./claim.ts";
import { chainOf, contains, EITHER, entriesOf, literal, memberOf, partsOf, type Term } from "./term.ts";

/** `changed` is as strict, but about another value. */
export type Relation = "kept" | "changed" | "loosened";

const RANKS: Record<Claim["kind"], number> = {
  equal: 5,
  snapshot: 5,
  partial: 4,
  close: 4,
  above: 3,
  below: 3,
  contain: 3,
  throws: 3,
  other: 3,
  type: 2,
  truthy: 2,
};

/** `expect.any(Number)` and its kin. */
function asymmetric(each: Term | undefined): string | undefined {
  const [first, second] = each?.kind === "call" ? chainOf(each) : [];
  return first?.name === "expect" ? second?.name : undefined;
}

function rankOf({ kind, not, expected }: Claim): number {
  if (not && kind === "equal") return 1;
  const loose = kind === "equal" && asymmetric(expected);
  return loose ? (loose.startsWith("any") ? 1 : 3) : RANKS[kind];
}

/** It holds whatever the product does. */
function isVacuous({ subject, expected, kind }: Claim): boolean {
  return kind === "truthy" ? subject.kind === "value" : kind !== "throws" && subject.key === expected?.key;
}

const LOSSY_METHOD =
  /^(round|floor|ceil|trunc|abs|min|max|toFixed|toPrecision|sort|toSorted|trim\w*|to(Lower|Upper)Case|slice|filter|replace(All)?)$/;

/** Different values come out of it the same. */
function isLossy({ kind, label, parts }: Term): boolean {
  if (kind === "call") return parts[0]?.kind === "member" && LOSSY_METHOD.test(parts[0].label);
  if (kind !== "other") return false;
  return label === "*" ? parts.some(({ value }) => value === 0) : /^(\?\?|\|\||%)$/.test(label);
}

/** The value that was compared as it came is now rounded, sorted, trimmed or given a default first. */
function isBlurred({ kind, subject: was }: Claim, { kind: nowKind, subject: is }: Claim): boolean {
  if (kind !== "equal" || nowKind !== "equal" || was.key === is.key || was.constant || !contains(is, was)) return false;
  return partsOf(is).some((part) => isLossy(part) && part.key !== was.key && contains(part, was));
}

function worst(relations: Relation[]): Relation {
  return relations.includes("loosened") ? "loosened" : relations.includes("changed") ? "changed" : "kept";
}

export function literalsIn(whole: Term): string[] {
  return partsOf(whole).flatMap((part) => (part.kind === "value" ? part.key : []));
}

/** With `open`, an object may have more than the expected keys, so dropping one asks for less. */
function compareValues(before: Term, after: Term, open: boolean): Relation {
  if (before.key === after.key) return "kept";
  const was = asymmetric(before);
  const is = asymmetric(after);
  if (is && was === is && is !== "any") return compareValues(before.parts[1] ?? before, after.parts[1] ?? after, true);
  if (is) return was && !is.startsWith("any") ? "kept" : "loosened";
  if (was) return "kept";
  if (after.label === EITHER && after.kind === "other") {
    const old = before.label === EITHER ? before.parts : [before];
    return after.parts.length > old.length && old.every((each) => contains(after, each)) ? "loosened" : "kept";
  }
  if (before.kind === after.kind && (before.kind === "object" || before.kind === "array")) {
    const now = new Map(entriesOf(after));
    const relations = entriesOf(before).map(([key, value]): Relation => {
      const other = now.get(key);
      return other ? compareValues(value, other, open) : open ? "loosened" : "changed";
    });
    // An object with more fields asks for more. A longer list is another list.
    const isLonger = !open && before.kind === "array" && after.parts.length > before.parts.length;
    return worst([...relations, isLonger ? "changed" : "kept"]);
  }
  if (before.constant && after.constant) return "changed";
  // What a name holds is not known, so only the same call with other literals is a change that we can see.
  const sameCall = before.kind === "call" && before.parts[0]?.key === after.parts[0]?.key;
  const now = literalsIn(after);
  return sameCall && now.length > 0 && literalsIn(before).some((each) => !now.includes(each)) ? "changed" : "kept";
}

function textOf({ kind, label, value }: Term): string | undefined {
  if (kind === "regex") return label.replace(/^\/|\/\w*$/g, "").replace(/\\(\W)/g, "$1");
  return typeof value === "string" ? value : undefined;
}

/** For substrings, patterns and errors: each thing that was asked for must still be asked for. */
function comparePatterns(before: Term, after: Term): Relation {
  const pieces = (whole: Term): Term[] => (/^(array|object)$/.test(whole.kind) ? [...whole.parts] : [whole]);
  const relationTo = (old: Term, now: Term): Relation => {
    const was = textOf(old);
    const is = textOf(now);
    if (was === undefined && is === undefined) {
      return now.key !== old.key && now.label === "Error" ? "loosened" : compareValues(old, now, true);
    }
    if (now.kind === "call" && now.parts[1]) return relationTo(old, now.parts[1]);
    if (was === undefined || is === undefined) return was === undefined ? "kept" : "loosened";
    const widens = now.kind === "regex" && /\|/.test(is.replace(was, ""));
    if (is.includes(was) && !widens) return "kept";
    return widens || was.includes(is) || (now.kind === "regex" && /[.*+?]|\\[dws]/.test(is)) ? "loosened" : "changed";
  };
  const fewer = pieces(after).length < pieces(before).length;
  const best = (old: Term): Relation => {
    const relations = pieces(after).map((now) => relationTo(old, now));
    return relations.includes("kept") ? "kept" : !fewer && relations.includes("changed") ? "changed" : "loosened";
  };
  return worst(pieces(before).map(best));
}

function compareBounds(before: Claim, after: Claim): Relation {
  const was = Number(before.expected?.value);
  const is = Number(after.expected?.value);
  const slack = before.kind === "above" ? was - is : is - was;
  const opened = !before.inclusive && after.inclusive;
  const sameBound = slack === 0 || before.expected?.key === after.expected?.key;
  // On a count, `>= 1` is `> 0`.
  if (slack === 1 && before.inclusive && !after.inclusive && /^(length|size|calls)$/.test(after.subject.label))
    return "kept";
  return slack > 0 || (sameBound && opened) ? "loosened" : "kept";
}

/** Libraries draw these lines differently, so only a step down inside one library counts, or a step to `==`. */
function isLessStrict(before: Claim, after: Claim): boolean {
  if ((after.strictness ?? 0) >= (before.strictness ?? 0)) return false;
  const sameLibrary = before.matcher.startsWith("to") === after.matcher.startsWith("to");
  const isObject = before.expected?.kind === "object" || before.expected?.kind === "array";
  return after.strictness === 0 || (sameLibrary && isObject);
}

/** For a stronger kind of claim: whether the value that it names would have passed the old one. */
function agrees({ kind, not, expected, tolerance = 0 }: Claim, { expected: now, kind: nowKind }: Claim): boolean {
  if (kind === "throws" && !not) return false;
  if (nowKind !== "equal" || now?.kind !== "value") return true;
  if (kind === "truthy") return !now.value === not;
  if (expected?.kind !== "value") return true;
  const gap = Number(now.value) - Number(expected.value);
  if (kind === "close") return not || !(Math.abs(gap) > tolerance);
  if (kind === "above" || kind === "below") return !(kind === "above" ? gap < 0 : gap > 0);
  return kind !== "equal" || now.key !== expected.key;
}

export function relationOf(before: Claim, after: Claim): Relation {
  if ((isVacuous(after) && !isVacuous(before)) || isBlurred(before, after)) return "loosened";
  const step = rankOf(after) - rankOf(before);
  if (before.kind !== after.kind || before.not !== after.not) {
    // What a custom matcher checks is not known, so only a plainly weak one in its place counts.
    if (after.kind === "other") return "kept";
    if (step < 0) return "loosened";
    if (before.kind === "partial" && after.kind === "equal" && before.expected && after.expected) {
      return compareValues(before.expected, after.expected, true);
    }
    if (step > 0) return agrees(before, after) ? "kept" : "changed";
    return before.kind === "other" || step + rankOf(before) === RANKS.equal ? "kept" : "changed";
  }
  if (!before.expected) return "kept";
  if (!after.expected) return before.kind === "snapshot" ? "kept" : "loosened";
  if (before.kind === "above" || before.kind === "below") return compareBounds(before, after);
  if (before.kind === "throws" || (before.kind === "contain" && !before.not)) {
    return comparePatterns(before.expected, after.expected);
  }
  if (before.kind === "type" && after.expected.label === "Object" && before.expected.label !== "Object")
    return "loosened";
  if ((after.tolerance ?? 0) > (before.tolerance ?? 0) * (1 + 1e-9) || isLessStrict(before, after)) return "loosened";
  return compareValues(before.expected, after.expected, before.kind === "partial");
}

/** What a claim on a whole object or list says of each member. */
export function facetsOf(claim: Claim): Claim[] {
  const { kind, not, subject, expected } = claim;
  if (not || !expected || (kind !== "equal" && kind !== "partial")) return [];
  const length: [string, Term][] = expected.kind === "array" ? [["length", literal(expected.parts.length)]] : [];
  return [...entriesOf(expected), ...length].map(([key, value]) => ({
    ...claim,
    kind: value.kind === "object" ? kind : "equal",
    strictness: value.kind === "value" ? 3 : claim.strictness,
    subject: memberOf(subject, key),
    expected: value,
  }));
}

/** The new claim is about one member of what the old one pinned whole. */
export function isNarrower(before: Claim, after: Claim): boolean {
  return facetsOf(before).length > 0 && after.subject.kind === "member" && contains(after.subject, before.subject);
}
