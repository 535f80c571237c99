// A Python expression as a term, in the spelling of JavaScript where that has the same thing, so that one comparison
// of strength serves both.
import type { Node } from "web-tree-sitter";
import { statementsOf } from "../../../source/languages/language.ts";
import { comparisonOf, field, isLiteral, unwrap } from "../../../source/python/nodes.ts";
import { EITHER, entriesOf, literal, memberOf, objectOf, operation, type Term, term, UNKNOWN } from "../term.ts";

export type Names = Map<string, Term>;

const OPERATORS: Record<string, string> = { "==": "===", is: "===", "!=": "!==", "is not": "!==", and: "&&", or: "||" };
/** Different values come out of these the same. */
const LOSSY: Record<string, string> = {
  ...{ round: "round", int: "trunc", sorted: "sort", set: "sort", lower: "toLowerCase", upper: "toUpperCase" },
  ...{ strip: "trim", lstrip: "trim", rstrip: "trim", casefold: "toLowerCase" },
};

export const named = (name: string): Term => term("name", name);
export const called = (callee: Term, ...args: Term[]): Term => term("call", "", [callee, ...args]);

/** `mock.ANY`. */
export const ANYTHING = called(term("member", "anything", [named("expect")]));
/** A tuple of classes, of which any will do. */
export const eitherOf = (classes: Term): Term =>
  classes.kind === "array"
    ? classes.parts.length === 1
      ? (classes.parts[0] as Term)
      : term("other", EITHER, classes.parts)
    : classes;

export interface Arguments {
  given: Term[];
  keywords: Map<string, Term>;
}

export function argumentsOf(call: Node, names: Names): Arguments {
  const list = field(call, "arguments");
  const all = list?.type === "argument_list" ? statementsOf(list) : [list ?? []].flat();
  const keywords = all.filter(({ type }) => type === "keyword_argument");
  return {
    given: all.filter((each) => !keywords.includes(each)).map((each) => termOf(each, names)),
    keywords: new Map(keywords.map((each) => [field(each, "name")?.text ?? "", termOf(field(each, "value"), names)])),
  };
}

export const listed = ({ given, keywords }: Arguments): Term[] => [
  ...given,
  ...(keywords.size > 0 ? [objectOf(keywords)] : []),
];

export function compared(left: Term, sign: string, right: Term): Term {
  if (sign === "isinstance")
    return operation("instanceof", [left, right.label === "object" ? named("Object") : eitherOf(right)]);
  if (!sign.endsWith("in")) return operation(OPERATORS[sign] ?? sign, [left, right]);
  const includes = called(term("member", "includes", [right]), left);
  return sign === "in" ? includes : operation("!", [includes]);
}

function callOf(node: Node, names: Names): Term {
  const callee = termOf(field(node, "function"), names);
  const args = argumentsOf(node, names);
  const [first, second] = args.given;
  const { label, kind, parts } = callee;
  const lossy = Object.hasOwn(LOSSY, label) ? LOSSY[label] : undefined;
  if (kind === "name" && first) {
    if (label === "len") return memberOf(first, "length");
    if (label === "isinstance" && second) return compared(first, label, second);
    if (lossy) return called(term("member", lossy, [first]));
  }
  const [object] = kind === "member" ? parts : [];
  if (object && first && /^(starts|ends)with$/.test(label)) return compared(first, "in", object);
  return called(object && lossy ? term("member", lossy, [object]) : callee, ...listed(args));
}

function textOf(node: Node): string {
  return node
    .descendantsOfType("string_content")
    .map(({ text }) => text.replace(/\\(["'])/g, "$1"))
    .join("");
}

export function termOf(given: Node | undefined, names: Names): Term {
  if (!given) return UNKNOWN;
  const node = unwrap(given);
  const part = (name: string): Term => termOf(field(node, name), names);
  const parts = (): Term[] => statementsOf(node).map((each) => termOf(each, names));
  switch (node.type) {
    case "identifier":
      return names.get(node.text) ?? named(node.text);
    case "integer":
    case "float":
      return literal(
        Number.isNaN(Number(node.text.replaceAll("_", ""))) ? node.text : Number(node.text.replaceAll("_", "")),
      );
    case "true":
    case "false":
      return literal(node.type === "true");
    case "none":
      return literal(null);
    case "string":
    case "concatenated_string":
      return isLiteral(node)
        ? literal(textOf(node))
        : term(
            "other",
            textOf(node),
            node.descendantsOfType("interpolation").map((each) => termOf(statementsOf(each)[0], names)),
          );
    case "list":
    case "tuple":
    case "expression_list":
      return term("array", "", parts());
    case "dictionary": {
      const pairs = statementsOf(node).map((pair) => ({ key: termOf(field(pair, "key"), names), pair }));
      if (pairs.some(({ key }) => key.kind !== "value")) break;
      return objectOf(pairs.map(({ key, pair }) => [String(key.value), termOf(field(pair, "value"), names)]));
    }
    case "attribute":
      if (/^(\w+\.)*mock(er)?\.ANY$/.test(node.text)) return ANYTHING;
      return memberOf(part("object"), field(node, "attribute")?.text ?? "");
    case "subscript":
      if (part("subscript").kind !== "value") break;
      return memberOf(part("value"), String(part("subscript").value));
    case "call":
      return callOf(node, names);
    case "await":
      return parts()[0] ?? UNKNOWN;
    case "not_operator":
      return operation("!", parts());
    case "unary_operator":
    case "binary_operator":
    case "boolean_operator": {
      const sign = field(node, "operator")?.text ?? "";
      return operation(OPERATORS[sign] ?? sign, parts());
    }
    case "comparison_operator": {
      const { left, sign = "", right } = comparisonOf(node) ?? {};
      if (left) return compared(termOf(left, names), sign, termOf(right, names));
      const signs = node.childrenForFieldName("operators").map(({ type }) => type);
      const sides = parts();
      const links = signs.map((each, at) => compared(sides[at] ?? UNKNOWN, each, sides[at + 1] ?? UNKNOWN));
      return links.reduce((all, each) => operation("&&", [all, each]));
    }
  }
  return term("other", node.type, parts());
}

/** Gives a value to the names of an assignment's or a loop's target. */
export function bind(target: Node | undefined, value: Term, names: Names): void {
  if (target?.type === "identifier") names.set(target.text, value);
  else if (/^(pattern_list|tuple_pattern|list_pattern)$/.test(target?.type ?? ""))
    for (const [at, each] of statementsOf(target).entries())
      bind(each, entriesOf(value)[at]?.[1] ?? memberOf(value, `${at}`), names);
}
