// Recognises assertions by their shape, so that every runner and assertion library is counted the same way.

import type { Node } from "oxc-parser";
import type { Check } from "../model/test-evidence.ts";
import { isFunction, unwrap } from "../source/javascript/walk.ts";
import { type Chain, chainOf, isLiteral, stringOf } from "./chains.ts";
import { comparesOf, mustFail, shouldOperands } from "./operands.ts";
import { loadedBy, type Origins, type Target } from "./origins.ts";
import type { Tree } from "./tree.ts";
import {
  ASSERT_FUNCTION,
  ASSERT_MODULE,
  CHAI_PROPERTY,
  CHECKING_HELPER,
  EXPECTS_THROW,
  FAILS,
  IS_ASYNC,
  MATCHER,
  type Meaning,
  meaningOf,
  ONE_OPERAND,
  PLAIN_MATCHER,
  PLANS,
  THROWING_QUERY,
  TYPE_CHECK,
  WAITS_UNTIL,
} from "./vocabulary/asserting.ts";
import { MOCK_LIBRARY, VERIFIES } from "./vocabulary/mocking.ts";

export interface Assertion {
  kind: "assertion";
  chain: Chain;
  compares: Check["compares"];
  /** It goes through `expect(…)`. */
  counted: boolean;
  /** It gives a promise, and fails by rejecting it. */
  isAsync: boolean;
  expectsThrow: boolean;
  /** It fails whenever it is reached. */
  fails: boolean;
  /** What it is about, where its library's shape is known, and the matcher's arguments. */
  subject?: Node;
  expected: Node[];
  meaning?: Meaning;
  not: boolean;
}
export type Recognised = Assertion | { kind: "plan" | "bare" | "types" };

const HANDLES_PROMISE = /^(then|catch|finally)$/;

export class Recogniser {
  readonly #known = new Map<Node, Recognised | undefined>();
  readonly #tree: Tree;
  readonly #origins: Origins;
  readonly #targetOf: (specifier: string) => Target | undefined;

  constructor(tree: Tree, origins: Origins, targetOf: (specifier: string) => Target | undefined) {
    this.#tree = tree;
    this.#origins = origins;
    this.#targetOf = targetOf;
  }

  /** Whether more of the same assertion follows this node. `.then` and `.catch` only handle its promise. */
  #continues(node: Node): boolean {
    const { parent, child } = this.#tree.useOf(node);
    if (parent?.type === "CallExpression") return parent.callee === child;
    return (
      parent?.type === "MemberExpression" &&
      parent.object === child &&
      !HANDLES_PROMISE.test(chainOf(parent).names.at(-1) ?? "")
    );
  }

  of(node: Node): Recognised | undefined {
    if (node.type !== "CallExpression" && node.type !== "MemberExpression") return undefined;
    if (!this.#known.has(node)) this.#known.set(node, this.#continues(node) ? undefined : this.#recognise(node));
    return this.#known.get(node);
  }

  assertionAt(node: Node): Assertion | undefined {
    const recognised = this.of(node);
    return recognised?.kind === "assertion" ? recognised : undefined;
  }

  /** Whether a name or a member stands for an assert function, as `assert.equal` does. */
  isAssertFunction(node: Node): boolean {
    const { root, calls } = chainOf(node);
    const origin = this.#origins.of(root);
    const names = this.#origins.namesOf(chainOf(node));
    if (names.includes("AssertionError") || (origin && this.#targetOf(origin.specifier))) return false;
    const [load, another] = calls;
    if (load) return !another && ASSERT_MODULE.test(stringOf(loadedBy(load.node)) ?? "");
    return origin ? ASSERT_MODULE.test(origin.specifier) || names.includes("assert") : names.at(-2) === "assert";
  }

  #recognise(node: Node): Recognised | undefined {
    const chain = chainOf(node);
    if (HANDLES_PROMISE.test(chain.calls.at(-1)?.name ?? "")) return undefined;
    const origin = this.#origins.of(chain.root);
    const names = this.#origins.namesOf(chain);
    if (names.some((name) => TYPE_CHECK.test(name))) return chain.calls.length > 0 ? { kind: "types" } : undefined;
    const endsInCall = node.type === "CallExpression";
    const at = names.indexOf("expect");
    const target = origin && this.#targetOf(origin.specifier);
    // Support code among the source has no marks, so the assertions in such a helper would not be seen.
    if (target?.serves && endsInCall && CHECKING_HELPER.test(names.at(-1) ?? "") && this.#isDropped(node))
      return this.#assertion(chain, "values");
    if (target && target.kind !== "support" && target.path !== origin.specifier) return this.#should(node, chain);
    if (
      endsInCall &&
      (this.#checksResponse(chain) || this.#verifies(node, chain, names) || this.#awaitsEvent(node, chain))
    )
      return this.#assertion(chain, "values");
    const isChais = chain.root.type === "NewExpression" && chainOf(chain.root.callee).names.at(-1) === "Assertion";
    if (isChais && this.#targetOf(this.#origins.makerOf(chain.root)?.specifier ?? "")?.kind !== "source")
      return this.#assertion(chain, "values");
    if (at === 0 || (at === 1 && chain.calls[0]?.name !== chain.names[0]))
      return this.#expect(chain, names.slice(at + 1), endsInCall);
    if (!endsInCall) return this.#should(node, chain);
    if (names.length === 2 && names[1] === "plan" && this.#tree.bindingOf(chain.root)?.isParameter)
      return { kind: "plan" };
    const last = names.at(-1) as string;
    if (this.#isAssert(chain, names, target)) {
      // A library's `expectText("Saved")` compares its literal with something of its own.
      if (last === "bind") return undefined;
      const isPlain = ASSERT_MODULE.test(origin?.specifier ?? "") || !ASSERT_FUNCTION.test(last);
      return isPlain ? this.#assert(chain, last) : this.#assertion(chain, "values");
    }
    if (WAITS_UNTIL.test(names.join("."))) return this.#assertion(chain, "values", { isAsync: true });
    const isLibraryCheck = MATCHER.test(last) || (THROWING_QUERY.test(last) && this.#isDropped(node));
    return isLibraryCheck && (names.length > 1 || !MATCHER.test(last))
      ? this.#assertion(chain, "values")
      : this.#should(node, chain);
  }

  #isDropped(node: Node): boolean {
    const { parent } = this.#tree.useOf(node);
    const statement = parent?.type === "AwaitExpression" ? this.#tree.parentOf(parent) : parent;
    return statement?.type === "ExpressionStatement";
  }

  /** Supertest's `pending.expect(200)`, as against a `context.expect(value)` that lacks its matcher. */
  #checksResponse({ root, names, calls }: Chain): boolean {
    if (names.length < 2 || names.at(-1) !== "expect") return false;
    if (calls.length > 1) return true;
    if (this.#origins.of(root) || names[0] === "chai") return false;
    return !this.#tree.bindingOf(root)?.isParameter || (calls[0]?.node.arguments.every(isLiteral) ?? false);
  }

  #verifies(node: Node, chain: Chain, names: string[]): boolean {
    if (!names.some((name) => VERIFIES.test(name))) return false;
    const maker = this.#origins.makerOf(chain.root);
    if (maker && MOCK_LIBRARY.test(maker.specifier)) return true;
    // A mock from a helper or a fixture. With no argument and no use for its result, it can only throw.
    const isBare =
      names.length > 1 && /^verify/.test(names.at(-1) ?? "") && chain.calls.at(-1)?.node.arguments.length === 0;
    return isBare && this.#isDropped(node) && !(maker && this.#targetOf(maker.specifier)?.kind === "source");
  }

  /** `await once(bus, "message")` */
  #awaitsEvent(node: Node, { root, names }: Chain): boolean {
    const origin = this.#origins.of(root);
    const isOnce = /^(node:)?events$/.test(origin?.specifier ?? "") && [origin?.name, names.at(-1)].includes("once");
    return isOnce && this.#tree.useOf(node).parent?.type !== "ExpressionStatement";
  }

  #isAssert({ root, calls }: Chain, names: string[], target: Target | undefined): boolean {
    const origin = this.#origins.of(root);
    if (origin && ASSERT_MODULE.test(origin.specifier)) return calls.length === 1;
    // `require("node:assert").equal(…)`, and Deno's `t.assertSnapshot(…)`.
    if (calls.length === 2 && ASSERT_MODULE.test(stringOf(loadedBy((calls[0] as Chain["calls"][0]).node)) ?? ""))
      return true;
    const declaration = this.#tree.bindingOf(root);
    if (declaration?.isParameter && names.length === 2 && names[1] === "assertSnapshot") return true;
    const isOwnFunction =
      declaration &&
      !declaration.isParameter &&
      !origin &&
      names.length === 1 &&
      this.#isFunction(declaration.declaration);
    // A helper of the project's own is counted by the assertions inside it.
    if (
      isOwnFunction ||
      names[0] === "console" ||
      (target?.kind === "support" && names.length === 1 && names[0] !== "assert")
    )
      return false;
    if (calls.length !== 1) return false;
    return (
      names.slice(0, 2).includes("assert") || (origin !== undefined && ASSERT_FUNCTION.test(names.at(-1) as string))
    );
  }

  #isFunction(declaration: Node): boolean {
    return (
      isFunction(declaration) ||
      (declaration.type === "VariableDeclarator" && !!declaration.init && isFunction(unwrap(declaration.init)))
    );
  }

  #assertion(chain: Chain, compares: Check["compares"], traits: Partial<Assertion> = {}): Assertion {
    const has = (pattern: RegExp): boolean => chain.names.some((name) => pattern.test(name));
    return {
      kind: "assertion",
      chain,
      compares,
      counted: false,
      isAsync: has(IS_ASYNC),
      expectsThrow: has(EXPECTS_THROW) && !has(/^not$/),
      fails: false,
      expected: [],
      not: false,
      ...traits,
    };
  }

  #assert(chain: Chain, name: string): Assertion {
    if (FAILS.test(name)) return this.#assertion(chain, "literals", { fails: true });
    const operands = chain.calls.at(-1)?.node.arguments ?? [];
    const second = operands[1];
    const isMessage = !second || isLiteral(second) || /^(assert|ok|isTrue|isFalse)$/.test(name);
    const compared = operands.slice(0, ONE_OPERAND.test(name) && operands.length < 3 && isMessage ? 1 : 2);
    const compares = compared.length > 0 ? comparesOf(this.#tree, compared) : "values";
    const [subject, ...expected] = compared;
    return this.#assertion(chain, compares, {
      fails: mustFail([name], compared),
      subject,
      expected,
      ...meaningOf(name),
    });
  }

  #expect(chain: Chain, [member, ...rest]: string[], endsInCall: boolean): Recognised | undefined {
    const [first, ...matchers] = chain.calls;
    if (!first) return undefined;
    const isDirect = first.name === "expect" || first.name === chain.names[0];
    if (!isDirect && !/^(soft|poll|element)$/.test(first.name)) {
      if (PLANS.test(member ?? "")) return { kind: "plan" };
      return member === "assert" || FAILS.test(member ?? "")
        ? this.#assert(chain, rest.at(-1) ?? (member as string))
        : undefined;
    }
    const isComplete = matchers.length > 0 || (!endsInCall && CHAI_PROPERTY.test(chain.names.at(-1) as string));
    if (!isComplete) return { kind: "bare" };
    const operands = [...first.node.arguments.slice(0, 1), ...matchers.flatMap(({ node }) => node.arguments)];
    const matcher = chain.names.at(-1) as string;
    const isCustom = /^to[A-Z]/.test(matcher) && !PLAIN_MATCHER.test(matcher);
    const seen = comparesOf(this.#tree, operands);
    const compares = isCustom || (seen === "itself" && /contain|include/i.test(matcher)) ? "values" : seen;
    return this.#assertion(chain, compares, {
      counted: true,
      fails: mustFail(chain.names, operands),
      subject: first.node.arguments[0],
      expected: matchers.flatMap(({ node }) => node.arguments),
      // Chai can chain several.
      meaning: matchers.length > 1 ? undefined : meaningOf(matcher).meaning,
      not: chain.names.includes("not"),
    });
  }

  #should(node: Node, chain: Chain): Assertion | undefined {
    const endsInCall = node.type === "CallExpression";
    const at = chain.names.indexOf("should");
    const isComplete =
      at >= 0 && at < chain.names.length - 1 && (endsInCall || CHAI_PROPERTY.test(chain.names.at(-1) as string));
    if (!isComplete) return undefined;
    const operands = shouldOperands(node, chain);
    if (!operands) return this.#assertion(chain, "values");
    const seen = comparesOf(this.#tree, operands);
    const isSearch = seen === "itself" && meaningOf(chain.names.at(-1) as string).meaning === "contain";
    return this.#assertion(chain, isSearch ? "values" : seen, { fails: mustFail(chain.names, operands) });
  }
}
