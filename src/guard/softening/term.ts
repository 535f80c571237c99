// An expression with layout, types and local names taken out: a variable is replaced by what it holds.
// Two spellings of one thing get one key, which is why a refactored test compares equal.
import { createHash } from "node:crypto";

export type Value = string | number | boolean | bigint | null | undefined;

export interface Term {
  /** `name` is an import or a global. `member` and `call` have their object or callee as the first part. */
  kind: "value" | "regex" | "array" | "object" | "name" | "member" | "call" | "function" | "other";
  /** A name, a member's name, an operator, or the kind of syntax. */
  label: string;
  parts: readonly Term[];
  key: string;
  /** The key without names, which survives renaming a product function. */
  shape: string;
  /** Made of literals alone. */
  constant: boolean;
  /** It holds what a `catch` received. */
  caught: boolean;
  value?: Value;
  /** An object's keys, in the order of `parts`. */
  keys?: readonly string[];
  /** For a function whose body is known: follows it with these arguments. */
  invoke?: (args: readonly Term[]) => Term;
}

/** Terms share parts, so written out in full they could double in length with each variable. */
function shortened(text: string): string {
  return text.length < 200 ? text : createHash("sha256").update(text).digest("base64");
}

export function term(kind: Term["kind"], label: string, parts: readonly Term[] = []): Term {
  const named = kind === "name" || kind === "member";
  return {
    kind,
    label,
    parts,
    key: shortened(`${kind} ${label}(${parts.map((part) => part.key)})`),
    shape: shortened(`${kind} ${named ? "" : label}(${parts.map((part) => part.shape)})`),
    constant: /^(value|regex|array|object)$/.test(kind) && parts.every((part) => part.constant),
    caught: parts.some((part) => part.caught),
  };
}

export function literal(value: Value): Term {
  return { ...term("value", `${typeof value} ${JSON.stringify(String(value))}`), value };
}

export const UNDEFINED = literal(undefined);
/** A value that only running the test would give. */
export const UNKNOWN = term("other", "unknown");
/** The label of a list of alternatives. */
export const EITHER = "either";
/** A module that was not opened. Its members are bare names, so a function that moves to another file stays the same. */
export const MODULE = term("name", "module");
export const CAUGHT: Term = { ...term("other", "caught"), caught: true };
/** The first argument of a test or hook. No identifier is spelled so. */
export const CONTEXT = term("name", "(context)");

export function objectOf(entries: Iterable<readonly [string, Term]>): Term {
  const sorted = [...new Map(entries)].sort(([a], [b]) => (a < b ? -1 : 1));
  const keys = sorted.map(([key]) => key);
  const values = sorted.map(([, value]) => value);
  return { ...term("object", JSON.stringify(keys), values), keys };
}

export function entriesOf({ kind, keys, parts }: Term): [string, Term][] {
  return kind === "object" || kind === "array" ? parts.map((part, at) => [keys?.[at] ?? `${at}`, part]) : [];
}

export function memberOf(object: Term, name: string): Term {
  if (object === MODULE) return term("name", name);
  return entriesOf(object).find(([key]) => key === name)?.[1] ?? term("member", name, [object]);
}

export interface Link {
  name: string;
  /** Present where it was called. */
  args?: readonly Term[];
}

/** `test.each(rows)` as its links. Empty unless it starts at a name. */
export function chainOf(each: Term): Link[] {
  if (each.kind === "name") return [{ name: each.label }];
  const [first, ...args] = each.parts;
  const links = first && (each.kind === "member" || each.kind === "call") ? chainOf(first) : [];
  const last = links.at(-1);
  if (!last) return [];
  if (each.kind === "member") return [...links, { name: each.label }];
  return last.args ? [...links, { name: "", args }] : [...links.slice(0, -1), { name: last.name, args }];
}

/** The term and all inside it, each once. */
export function partsOf(whole: Term): Term[] {
  const seen = new Map([[whole.key, whole]]);
  for (const each of seen.values()) for (const part of each.parts) seen.set(part.key, part);
  return [...seen.values()];
}

const keysInside = new WeakMap<Term, Set<string>>();

export function contains(whole: Term, part: Term): boolean {
  const keys = keysInside.get(whole) ?? new Set(partsOf(whole).map(({ key }) => key));
  keysInside.set(whole, keys);
  return keys.has(part.key);
}

function arithmetic(operator: string, a: number, b: number): Value {
  const results: Record<string, Value> = { "+": a + b, "-": a - b, "*": a * b, "/": a / b, "**": a ** b };
  return { ...results, "<": a < b, ">": a > b, "<=": a <= b, ">=": a >= b }[operator];
}

/** Works out operators on literals, so that `60 * 60` is `3600` and `if (false)` is seen to be dead. */
export function operation(operator: string, operands: readonly Term[]): Term {
  const [left = UNKNOWN, right] = operands;
  const a = left.value;
  const b = right?.value;
  if (left.kind === "value" && !right) {
    if (operator === "!") return literal(!a);
    if (operator === "void") return UNDEFINED;
    if (typeof a === "number" && (operator === "-" || operator === "+")) return literal(operator === "-" ? -a : a);
  }
  if (right && left.kind === "value") {
    if (operator === "&&") return a ? right : left;
    if (operator === "||") return a ? left : right;
    if (operator === "??") return a === undefined || a === null ? right : left;
  }
  if (operator === "||" && b === true) return literal(true);
  if (left.kind === "value" && right?.kind === "value") {
    if (operator === "===" || operator === "!==") return literal((a === b) === (operator === "==="));
    if (operator === "+" && (typeof a === "string" || typeof b === "string") && `${a}${b}`.length < 1 << 20) {
      return literal(`${a}${b}`);
    }
    const result = typeof a === "number" && typeof b === "number" ? arithmetic(operator, a, b) : undefined;
    if (result !== undefined) return literal(result);
  }
  return term("other", operator, operands);
}
