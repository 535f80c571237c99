// How much a Python assertion can notice.
import type { Node } from "web-tree-sitter";
import type { Check } from "../../model/test-evidence.ts";
import { statementsOf } from "../../source/languages/language.ts";
import {
  ancestorsOf,
  calleeOf,
  comparisonOf,
  field,
  isLiteral,
  positionalsOf,
  unwrap,
  variablesIn,
} from "../../source/python/nodes.ts";
import { type Assertion, lastNameOf } from "./assertions.ts";

/** What an assertion asks, in the words of `assert`: `assertEqual(a, b)` is `a`, `==` and `b`. */
export interface Question {
  subject: Node;
  /** A comparison's, or `true`, `false` or `isinstance`. */
  sign: string;
  other?: Node;
}

/** By the name of the method, after "assert". */
export const UNITTEST_SIGNS: Record<string, string> = {
  ...{ Equal: "==", Equals: "==", ListEqual: "==", DictEqual: "==", SetEqual: "==", TupleEqual: "==" },
  ...{
    MultiLineEqual: "==",
    SequenceEqual: "==",
    NotEqual: "!=",
    Is: "is",
    IsNot: "is not",
    In: "in",
    NotIn: "not in",
  },
  ...{ Less: "<", LessEqual: "<=", Greater: ">", GreaterEqual: ">=", IsInstance: "isinstance" },
  ...{ False: "false", IsNone: "is", IsNotNone: "is not" },
};
const BUILT_IN_TYPE = /^\(?((str|bytes|int|float|bool|list|tuple|dict|set|object)[\s,|]*)+\)?$/;
/** That a search found something, or that an error was caught, is a real answer. */
const FOUND = /\b(search|match|fullmatch|find\w*|get\w*|next|first|select\w*|which|pop)\(|exc|err|cause/i;

function questionIn(tested: Node): Question {
  const node = unwrap(tested);
  const compared = comparisonOf(node);
  if (compared) return { subject: unwrap(compared.left), sign: compared.sign, other: unwrap(compared.right) };
  const [subject, other] = calleeOf(node) === "isinstance" ? positionalsOf(node) : [];
  if (subject) return { subject, sign: "isinstance", other };
  const negated = node.type === "not_operator" ? field(node, "argument") : undefined;
  return negated ? { subject: unwrap(negated), sign: "false" } : { subject: node, sign: "true" };
}

/** Undefined for any but `assert` and unittest's plain comparisons. With `is` and `is not`, no `other` means None. */
export function questionOf({ node, kind }: Assertion): Question | undefined {
  const [first, second] = kind === "call" ? positionalsOf(node) : statementsOf(node);
  if (kind === "guard" || kind === "context" || !first) return undefined;
  const name = lastNameOf(calleeOf(node)).replace(/^assert/, "");
  if (kind === "assert" || name === "True") return questionIn(first);
  if (!Object.hasOwn(UNITTEST_SIGNS, name)) return undefined;
  return { subject: first, sign: UNITTEST_SIGNS[name] as string, other: /None|False/.test(name) ? undefined : second };
}

const functionAround = (node: Node): Node | undefined =>
  ancestorsOf(node).find(({ type }) => type === "function_definition");

/** The value of a local name that is given one, once and without condition. */
function onlyValueOf(name: Node): Node | undefined {
  const holder = name.type === "identifier" ? functionAround(name) : undefined;
  const { text } = name;
  if (!holder) return undefined;
  const binding = /^(assignment|augmented_assignment|for_statement|for_in_clause|named_expression)$/;
  const [only, second] = variablesIn(holder, (each) => each === text).filter(({ parent, startIndex }) => {
    if (!parent || binding.test(parent.type))
      return parent?.startIndex === startIndex || parent?.type.startsWith("for");
    return /pattern|parameter|^(global|nonlocal)_statement$/.test(parent.type);
  });
  const isPlain = only?.parent?.type === "assignment" && only.parent.parent?.parent?.parent?.id === holder.id;
  const value = isPlain && !second ? field(only?.parent, "right") : undefined;
  return value && unwrap(value);
}

/** What a name stands for, where that is another name or a literal that cannot change. */
function resolved(node: Node): Node {
  const value = onlyValueOf(node);
  if (value?.type === "identifier") return onlyValueOf(value) ? value : node;
  return value && isLiteral(value) && !/[[{]/.test(value.text) ? value : node;
}

/** `assert (x == 1, "why")` asks whether a tuple is empty, and `x == 1 or True` asks nothing. */
function isAlwaysTrue(tested: Node | undefined): boolean {
  const node = tested && unwrap(tested);
  if (node?.type === "tuple") return statementsOf(node).some(({ type }) => !type.endsWith("splat"));
  if (node?.type === "generator_expression" && node.parent?.type !== "call") return true;
  if (node?.type !== "boolean_operator" || field(node, "operator")?.text !== "or") return node?.type === "true";
  return isAlwaysTrue(field(node, "left")) || isAlwaysTrue(field(node, "right"));
}

/** The `x` of `approx(x)`. */
function withoutTolerance(side: Node | undefined): Node | undefined {
  return side && lastNameOf(calleeOf(side)) === "approx" ? (positionalsOf(side)[0] ?? side) : side;
}

function comparesOf({ subject, sign, other: given }: Question): Check["compares"] {
  const other = withoutTolerance(given);
  if (sign === "true" && isAlwaysTrue(subject)) return "literals";
  if (![subject, other].every((side) => !side || side.type === "identifier" || isLiteral(side))) return "values";
  const left = resolved(subject);
  const right = other && resolved(other);
  if (isLiteral(left) && (!right || isLiteral(right))) return "literals";
  return /^(==|is|<=|>=)$/.test(sign) && left.text === right?.text ? "itself" : "values";
}

function isWeak({ subject, sign, other }: Question): boolean {
  const asksPresence = /^(is not|!=)$/.test(sign) && (other?.type ?? "none") === "none";
  if (sign === "true") return calleeOf(subject) === "callable";
  if (sign === "==" && /^(\w+\.)*mock(er)?\.ANY$/.test(other?.text ?? "")) return subject.type === "call";
  if (sign === ">=" && other?.text === "0") return calleeOf(subject) === "len";
  if (!asksPresence && sign !== "isinstance") return false;
  const value = subject.type === "identifier" ? onlyValueOf(subject) : subject;
  // A name that is set in several places may say that a callback was reached.
  if (!value || FOUND.test(value.text) || FOUND.test(subject.text)) return false;
  if (asksPresence) return value.type !== "attribute" && value.type !== "subscript";
  return BUILT_IN_TYPE.test(other?.text ?? "") || calleeOf(value) === other?.text;
}

export function strengthOf(assertion: Assertion): Pick<Check, "compares" | "weak"> {
  const question = questionOf(assertion);
  if (!question) return { compares: "values" };
  const compares = comparesOf(question);
  if (compares === "values") return { compares, ...(isWeak(question) && { weak: true }) };
  // In a callback or a handler, even `assert True` shows that the product came there.
  const around = ancestorsOf(assertion.node).filter(({ type }) => /^(function_definition|except_clause)$/.test(type));
  return { compares: around.length > 1 ? "values" : compares };
}

/** Whether the left side is the one that the author expected, as in `assertEqual(3, total())`. */
export function isExpectedFirst(assertion: Assertion): boolean {
  const { subject, other } = questionOf(assertion) ?? {};
  const isExpected = (side: Node | undefined): boolean =>
    side !== undefined && (isLiteral(side) || /^(expect|want)\w*$/i.test(side.text));
  return isExpected(subject) && !isExpected(other);
}
