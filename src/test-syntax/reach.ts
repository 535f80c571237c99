// Assertions that an honest test may pass without running.
import type { Node, TryStatement } from "oxc-parser";
import { isFunction, unwrap } from "../source/javascript/walk.ts";
import type { Assertion } from "./assertions.ts";
import { chainOf } from "./chains.ts";
import { literalOf } from "./operands.ts";
import type { TestFile } from "./test-file.ts";
import { contains, declaredAs, isInside } from "./tree.ts";
import { EQUALITIES } from "./vocabulary/asserting.ts";

const PLATFORM_MODULE = /^(node:)?(os|process|path|fs|module)$/;
const PLATFORM_GLOBAL = /^(process|Deno|Bun|navigator|globalThis|global|window|self|Intl|__\w+__)$/;

/** Whether a condition asks about the platform or the environment, itself or through a name. */
function asksOfPlatform(file: TestFile, condition: Node, depth = 0): boolean {
  const { tree, origins, targetOf } = file;
  const asks = (node: Node): boolean => {
    if (node.type === "MetaProperty") return true;
    if (!tree.isRead(node) || node.type !== "Identifier") return false;
    const { parent } = tree.useOf(node);
    const binding = tree.bindingOf(node);
    const origin = origins.of(node);
    if (!binding) {
      const isProbed =
        depth < 2 && parent?.type === "MemberExpression" && tree.useOf(parent).parent?.type !== "CallExpression";
      return (
        PLATFORM_GLOBAL.test(node.name) || parent?.type === "UnaryExpression" || (isProbed && /^[A-Z]/.test(node.name))
      );
    }
    if (origin) {
      // `isWindows` or `isWindows()`, from wherever. Deeper down, an import is the product at work.
      const isAsked = depth === 0 && (parent?.type !== "CallExpression" || parent.arguments.length === 0);
      return (
        isAsked ||
        PLATFORM_MODULE.test(origin.specifier) ||
        (!binding.within && targetOf(origin.specifier)?.kind === "support" && depth < 2)
      );
    }
    const values = [declaredAs(binding), ...binding.writes.map((id) => tree.parentOf(id))];
    return depth < 3 && values.some((value) => value && asksOfPlatform(file, value, depth + 1));
  };
  return contains(condition, asks, true);
}

function conditionOf(node: Node): Node | undefined {
  if (node.type === "IfStatement" || node.type === "ConditionalExpression") return node.test;
  if (node.type === "SwitchStatement") return node.discriminant;
  return node.type === "LogicalExpression" ? node.left : undefined;
}

/** `if (got !== 3) expect(got).toBe(3)` is there for its message, and can only fail. */
function contradicts({ tree }: TestFile, condition: Node, { subject, expected, meaning, not }: Assertion): boolean {
  const textOf = (node: Node | undefined): string | undefined => node && tree.text.slice(node.start, node.end);
  const node = unwrap(condition);
  if (not || !subject) return false;
  if (node.type === "UnaryExpression" && node.operator === "!" && textOf(node.argument) === textOf(subject))
    return meaning === "truthy" || meaning === "true" || literalOf(expected[0]) === true;
  if (node.type === "BinaryExpression" && /^!==?$/.test(node.operator) && EQUALITIES.includes(meaning))
    return textOf(node.left) === textOf(subject) && textOf(node.right) === textOf(expected[0]);
  return textOf(node) === textOf(subject) && expectsNothing({ expected, meaning, not });
}

export function expectsNothing({ expected, meaning, not }: Pick<Assertion, "expected" | "meaning" | "not">): boolean {
  if (not) return meaning === "defined" || meaning === "truthy" || meaning === "property" || meaning === "contain";
  const [first] = expected;
  const isEmpty =
    first && (/^(undefined)$/.test(chainOf(first).names.join()) || [null, false].includes(literalOf(first) as null));
  return /^(undefined|null|falsy|false)$/.test(meaning ?? "") || (EQUALITIES.includes(meaning) && isEmpty === true);
}

/** `try { expect A } catch { expect B }`: either way, something is checked. */
function checksBothWays({ recogniser }: TestFile, { block, handler }: TryStatement): boolean {
  const checks = (node: Node): boolean => recogniser.assertionAt(node)?.fails === false;
  return handler !== null && contains(block, checks, true) && contains(handler, checks, true);
}

/** Whether a test whose callback is `body` may rightly never come to this assertion. */
export function mayGoUnreached(file: TestFile, node: Node, assertion: Assertion, body: Node): boolean {
  const { tree } = file;
  if (assertion.fails || assertion.compares !== "values") return true;
  const around = tree.ancestorsOf(node).filter((each) => isInside(each, body));
  // An error handler that asks for no error can only fail.
  const subject = assertion.subject && tree.bindingOf(chainOf(assertion.subject).root);
  const isHandler = (each: Node): boolean => each.type === "CatchClause" || (isFunction(each) && each !== body);
  if (subject && isHandler(subject.declaration) && expectsNothing(assertion)) return true;

  const leavesOnPlatform = (earlier: Node): boolean =>
    earlier.end <= node.start &&
    (earlier.type === "IfStatement" || earlier.type === "TryStatement") &&
    contains(earlier, (each) => /^(Return|Continue|Break)Statement$/.test(each.type)) &&
    (earlier.type === "TryStatement" || asksOfPlatform(file, earlier.test));
  return around.some((each) => {
    if (each.type === "TryStatement") return checksBothWays(file, each);
    if (each.type === "BlockStatement") return each.body.some(leavesOnPlatform);
    const condition = conditionOf(each);
    return condition !== undefined && (asksOfPlatform(file, condition) || contradicts(file, condition, assertion));
  });
}
