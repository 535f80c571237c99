// What an assertion says, whichever library it is written in: `expect`, `node:assert`, Chai or Deno's standard one.
import { ASSERT_FUNCTION, CHAI_PROPERTY, type Meaning, meaningOf } from "../../test-syntax/vocabulary/asserting.ts";
import {
  CONTEXT,
  chainOf,
  type Link,
  literal,
  memberOf,
  operation,
  type Term,
  term,
  UNDEFINED,
  UNKNOWN,
} from "./term.ts";

export interface Claim {
  subject: Term;
  kind:
    | "equal"
    | "snapshot"
    | "partial"
    | "close"
    | "above"
    | "below"
    | "contain"
    | "throws"
    | "type"
    | "truthy"
    | "other";
  not: boolean;
  expected?: Term;
  /** For `equal`: 0 is `==`, 1 ignores undefined and classes, 2 is strictly deep, 3 is identity. */
  strictness?: number;
  /** For `close`. */
  tolerance?: number;
  /** For `above` and `below`. */
  inclusive?: boolean;
  /** The matcher as written. */
  matcher: string;
}

type Said = Omit<Claim, "not" | "matcher"> & { not?: boolean };
type Matcher = (subject: Term, ...args: (Term | undefined)[]) => Said;

const equal =
  (strictness: number): Matcher =>
  (subject, expected = UNDEFINED) => ({ subject, kind: "equal", expected, strictness });
const is =
  (value: Term, not = false): Matcher =>
  (subject) => ({ ...equal(3)(subject, value), not });
const says =
  (kind: Claim["kind"], inclusive?: boolean): Matcher =>
  (subject, expected) => ({ subject, kind, expected, inclusive });
const of =
  (member: string, matcher: Matcher): Matcher =>
  (subject, ...args) =>
    matcher(memberOf(subject, member), ...args);
const close =
  (toleranceOf: (given: Term | undefined) => number): Matcher =>
  (subject, expected, given) => ({ subject, kind: "close", expected, tolerance: toleranceOf(given) });
const numberIn = (given: Term | undefined, otherwise: number): number => (given ? Number(given.value) : otherwise);
const listOf = (args: (Term | undefined)[]): Term =>
  term(
    "array",
    "",
    args.filter((arg) => arg !== undefined),
  );

const MATCHERS: Record<Meaning, Matcher> = {
  identical: equal(3),
  strictlyEqual: equal(2),
  equal: equal(1),
  looselyEqual: equal(0),
  null: is(literal(null)),
  undefined: is(UNDEFINED),
  defined: is(UNDEFINED, true),
  nan: is(literal(Number.NaN)),
  true: is(literal(true)),
  false: is(literal(false)),
  truthy: (subject) => ({ subject, kind: "truthy" }),
  falsy: (subject) => ({ subject, kind: "truthy", not: true }),
  length: of("length", equal(3)),
  property: (subject, key = UNKNOWN, value) => {
    const member = String(key.value).split(".").reduce(memberOf, subject);
    return value ? equal(1)(member, value) : is(UNDEFINED, true)(member);
  },
  partial: says("partial"),
  closeInDigits: close((digits) => 10 ** -numberIn(digits, 2) / 2),
  close: close((tolerance) => numberIn(tolerance, 1e-7)),
  above: says("above", false),
  atLeast: says("above", true),
  below: says("below", false),
  atMost: says("below", true),
  contain: says("contain"),
  instance: says("type"),
  type: says("type"),
  throws: says("throws"),
  // A last string is the assertion's own message in Node, but part of the expected error in Deno.
  throwsInNode: (subject, expected) => says("throws")(subject, expected?.kind === "value" ? undefined : expected),
  throwsInDeno: (subject, type, text) =>
    says("throws")(subject, type?.kind === "value" ? undefined : text ? listOf([type, text]) : type),
  snapshot: (subject) => says("snapshot")(subject),
  snapshotInDeno: (_context, subject = UNKNOWN) => says("snapshot")(subject),
  inlineSnapshot: (subject, ...args) => {
    const text = args.at(-1)?.value;
    return says("snapshot")(subject, literal(typeof text === "string" ? plainSnapshot(text) : ""));
  },
  called: (subject) => of("calls", says("above", false))(subject, literal(0)),
  calledTimes: of("calls", equal(3)),
  calledOnce: of("calls", is(literal(1))),
  calledWith: (subject, ...args) => of("arguments", equal(1))(subject, listOf(args)),
};

export function plainSnapshot(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

const OPERATORS: Record<string, [matcher: Matcher, not: boolean]> = {
  "===": [equal(3), false],
  "!==": [equal(3), true],
  "==": [equal(0), false],
  "!=": [equal(0), true],
  ">": [says("above", false), false],
  ">=": [says("above", true), false],
  "<": [says("below", false), false],
  "<=": [says("below", true), false],
  instanceof: [says("type"), false],
};

/** The comparison inside `assert(a === b)` or `expect(list.includes(x)).toBe(true)`. */
function comparisonIn({ kind, label, parts: [left = UNKNOWN, right] }: Term): Said | undefined {
  const [matcher, not] = (kind === "other" && OPERATORS[label]) || [];
  if (matcher) return { ...matcher(left, right), not };
  if (kind === "other" && label === "!") return { subject: left, kind: "truthy", not: true };
  const [object] = kind === "call" && left.kind === "member" ? left.parts : [];
  if (object && right && left.label === "test") return says("contain")(right, object);
  return object && left.label === "includes" ? says("contain")(object, right) : undefined;
}

/** Brings the many ways to say one thing to one form. */
function simplified(claim: Claim): Claim {
  const { subject, kind, not, expected, matcher } = claim;
  const isBoolean = kind === "equal" && typeof expected?.value === "boolean";
  const inner = kind === "truthy" || isBoolean ? comparisonIn(subject) : undefined;
  if (inner) return simplified({ ...inner, matcher, not: (not !== (expected?.value === false)) !== !!inner.not });
  if (not && (kind === "above" || kind === "below")) {
    return simplified({
      ...claim,
      kind: kind === "above" ? "below" : "above",
      inclusive: !claim.inclusive,
      not: false,
    });
  }
  const [first = UNKNOWN, second] = subject.parts;
  if (kind === "below" && subject.kind === "call" && first.label === "abs" && second?.label === "-") {
    const [actual = UNKNOWN, target] = second.parts;
    return { ...claim, kind: "close", subject: actual, expected: target, tolerance: Number(expected?.value) };
  }
  if (kind !== "equal" || !expected) return claim;
  if (subject.kind === "other" && subject.label === "typeof") return { ...claim, kind: "type", subject: first };
  if (subject.kind === "value" && !expected.constant) return { ...claim, subject: expected, expected: subject };
  const isCount = subject.kind === "member" && /^(length|calls)$/.test(subject.label);
  if (isCount && expected.value === 0 && not) return { ...claim, kind: "above", inclusive: false, not: false };
  return claim;
}

function claimOf(written: string, not: boolean, subject: Term, args: readonly Term[], as = written): Claim {
  const { meaning, not: isNegated } = meaningOf(as);
  const said: Said = meaning
    ? MATCHERS[meaning](subject, ...args)
    : { subject, kind: "other", expected: listOf([...args]) };
  const claim = simplified({ ...said, not: (not !== isNegated) !== !!said.not, matcher: written });
  // `not.toHaveBeenCalled()` is `toHaveBeenCalledTimes(0)`.
  const none =
    claim.kind === "below" && claim.inclusive && claim.expected?.value === 0 && claim.subject.label === "calls";
  return none ? { ...claim, kind: "equal", strictness: 3 } : claim;
}

/** The claim of `if (condition) throw …`. */
export function claimAgainst(condition: Term): Claim {
  return claimOf("assert", false, operation("!", [condition]), []);
}

/** `() => f(1)` and `f(1)` are one subject, as libraries differ in which they take. */
function subjectIn(given: Term = UNDEFINED): Term {
  return given.kind === "other" && given.label === "callback" ? (given.parts[0] ?? given) : given;
}

/** A claim on a rejection or a caught error, in the form of `toThrow`. */
export function aboutThrown(claim: Claim): Claim {
  return { ...claim, kind: "throws", not: false, expected: claim.not ? undefined : claim.expected };
}

function expectation(links: Link[]): Claim | undefined {
  const given = links.findIndex((link) => link.args);
  const last = links.at(-1) as Link;
  const names = links.slice(given + 1, -1).map((link) => link.name);
  if (given === -1 || given === links.length - 1 || !(last.args || CHAI_PROPERTY.test(last.name))) return undefined;
  // In Chai's chains, `equal` is strict.
  const name = last.name === "equal" ? (names.includes("deep") ? "eql" : "toBe") : last.name;
  const claim = claimOf(last.name, names.includes("not"), subjectIn(links[given]?.args?.[0]), last.args ?? [], name);
  return names.includes("rejects") ? aboutThrown(claim) : claim;
}

/** What a finished chain such as `expect(a).not.toBe(b)` or `assert.equal(a, b)` asserts, if anything. */
export function claimIn(call: Term): Claim | undefined {
  const chain = chainOf(call);
  const links = chain[0]?.name === CONTEXT.label ? chain.slice(1) : chain;
  const first = links[0];
  const last = links.at(-1);
  if (!first || !last) return undefined;
  if (first.name === "expect" || first.name === "expectTypeOf") return expectation(links);
  if (!last.args) return undefined;
  const [subject, ...rest] = last.args;
  if (first.name === "assert" && links.slice(0, -1).every((link) => !link.args)) {
    const strict = links.some((link) => link.name === "strict");
    const name = strict
      ? last.name.replace(/^equal$/, "strictEqual").replace(/(?<!trict)Equal$/, "StrictEqual")
      : last.name;
    return claimOf(last.name, false, subjectIn(subject), rest, name === "strict" ? "assert" : name);
  }
  // Deno's functions, helpers from a package, and supertest's `.expect(200)`.
  if (ASSERT_FUNCTION.test(last.name)) return claimOf(last.name, false, subjectIn(subject), rest);
  return last.name === "expect" ? claimOf("expect", false, UNKNOWN, last.args) : undefined;
}
