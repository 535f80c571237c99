// Whether the calls that a spy holds can be the product's, made before the test or while a module loaded.

import type { Node } from "oxc-parser";
import { type FunctionNode, unwrap, walk } from "../../../source/javascript/walk.ts";
import { chainOf } from "../../../test-syntax/chains.ts";
import { declarationAround } from "../../../test-syntax/declarations.ts";
import type { Binding } from "../../../test-syntax/tree.ts";
import { WAS_CALLED } from "../../../test-syntax/vocabulary/asserting.ts";
import { MOCK_HOST, SETS_MOCK_UP } from "../../../test-syntax/vocabulary/mocking.ts";
import type { Context } from "./context.ts";

/** Assertions, and calls that only set mocks up. */
function callsNoSpy({ origins }: Context, call: Node & { callee: Node }): boolean {
  const { names, calls } = chainOf(call);
  const [root = ""] = origins.namesOf(chainOf(call));
  const isRunners =
    (/^(expect|assert)/.test(root) || MOCK_HOST.test(root)) && unwrap(call.callee).type !== "CallExpression";
  return isRunners || names.includes("mock") || calls.every(({ name }) => SETS_MOCK_UP.test(name));
}

export class Spies {
  readonly #context: Context;
  /** The last name of each callee in the file. */
  readonly #called = new Set<string | undefined>();
  /** For each test, the variables that it calls, or calls a member of. */
  readonly #driven = new Map<FunctionNode | undefined, Set<Binding | undefined>>();

  constructor(context: Context) {
    this.#context = context;
    const { tree } = context;
    // Only a file with mocks can ask a spy about its calls.
    if (!/mock|spy|stub|\.fn\b|called/i.test(tree.text)) return;
    for (const node of tree.nodes) {
      if (node.type !== "CallExpression" && node.type !== "NewExpression") continue;
      const { root, names } = chainOf(node.callee);
      this.#called.add(names.at(-1));
      const test = this.#testAround(node);
      if (!test || names.includes("mock") || /^(expect|assert)/.test(names[0] ?? "")) continue;
      this.#driven.set(test, (this.#driven.get(test) ?? new Set()).add(tree.bindingOf(root)));
    }
  }

  #testAround(node: Node): FunctionNode | undefined {
    const { tree, declarations } = this.#context;
    const declaration = declarationAround(tree, declarations, node);
    return declaration?.kind === "test" ? declaration.body : undefined;
  }

  /** A test that calls a spy itself is not asking what the product did with it earlier. */
  isDriven(identifier: Node): boolean {
    return this.#driven.get(this.#testAround(identifier))?.has(this.#context.tree.bindingOf(identifier)) === true;
  }

  /** `expect(connect).toHaveBeenCalled()`, where neither the test nor its file can have made the call. */
  asksOfLoading(node: Node): boolean {
    if (node.type !== "CallExpression" || this.#called.size === 0) return false;
    const { names, calls } = chainOf(node);
    if (!WAS_CALLED.test(names.at(-1) ?? "") || !names.includes("expect") || names.includes("not")) return false;
    const subject = calls[0]?.node.arguments[0];
    const test = this.#testAround(node);
    const isNever = node.arguments.some((each) => each.type === "Literal" && each.value === 0);
    if (!subject || !test || isNever) return false;
    const inner = chainOf(subject).calls.find(({ name }) => name === "mocked")?.node.arguments[0];
    let isQuiet = !this.#called.has(chainOf(inner ?? subject).names.at(-1));
    walk(test, (each) => {
      if (each.type === "CallExpression" || each.type === "NewExpression") isQuiet &&= callsNoSpy(this.#context, each);
      return isQuiet;
    });
    return isQuiet;
  }
}
