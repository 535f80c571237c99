// Where a file tells its mocks what to answer. A test that calls such a mock gets back only what it was told.
import type { CallExpression, Node } from "oxc-parser";
import { keyName, unwrap } from "../../source/javascript/walk.ts";
import { chainOf } from "../chains.ts";
import type { TestFile } from "../test-file.ts";
import { CASTS_TO_MOCK, MAKES_DOUBLE, MAKES_MOCK, SETS_ANSWER, SPIES } from "../vocabulary/mocking.ts";

export function makesMock({ origins }: TestFile, node: Node): boolean {
  const callee = origins.calleeName(node);
  const isBare = node.type === "CallExpression" && node.arguments.length === 0;
  return MAKES_MOCK.test(callee) || (isBare && MAKES_DOUBLE.test(callee));
}

export class CannedAnswers {
  readonly #file: TestFile;
  /** By `keyOf` the mock: the calls whose arguments say what it answers. */
  readonly #setUps = new Map<string, CallExpression[]>();

  constructor(file: TestFile) {
    this.#file = file;
    if (!/\.(fn|mock[A-Z]\w+)\b|\bsinon\b/.test(file.tree.text)) return;
    for (const node of file.tree.nodes) {
      if (node.type !== "CallExpression") continue;
      const key = makesMock(file, node) ? this.#holderOf(node) : this.keyOf(this.setUpBy(node));
      if (key) this.#setUps.set(key, [...(this.#setUps.get(key) ?? []), node]);
    }
  }

  /** `api.get` in `api.get.mockReturnValue(1)`. */
  setUpBy(call: Node): Node | undefined {
    const callee = call.type === "CallExpression" ? unwrap(call.callee) : undefined;
    const sets =
      callee?.type === "MemberExpression" && SETS_ANSWER.test(keyName(callee.property, callee.computed) ?? "");
    return sets ? callee.object : undefined;
  }

  /** One text for all the ways to spell one mock. */
  keyOf(expression: Node | undefined): string | undefined {
    const { tree, origins } = this.#file;
    const node = expression && unwrap(expression);
    if (node?.type === "Identifier") return `${node.name}@${tree.bindingOf(node)?.id.start}`;
    if (node?.type === "MemberExpression") return this.#memberKey(node.object, keyName(node.property, node.computed));
    if (node?.type !== "CallExpression") return undefined;
    const [first, second] = node.arguments;
    const callee = origins.calleeName(node);
    if (CASTS_TO_MOCK.test(callee)) return this.keyOf(first);
    if (makesMock(this.#file, node)) return this.#holderOf(node);
    if (SPIES.test(callee)) return this.#memberKey(first, second && keyName(second, true));
    return this.keyOf(this.setUpBy(node));
  }

  setUpsOf(mock: Node): CallExpression[] {
    return (this.#setUps.size > 0 && this.#setUps.get(this.keyOf(mock) ?? "")) || [];
  }

  #memberKey(object: Node | undefined, name: string | undefined): string | undefined {
    const key = this.keyOf(object);
    return key && name && `${key}.${name}`;
  }

  /** The key of the variable or member that a new mock is put in. */
  #holderOf(value: Node): string | undefined {
    const { tree } = this.#file;
    const { parent, child } = tree.useOf(value);
    if (parent?.type === "VariableDeclarator") return this.keyOf(parent.id);
    if (parent?.type === "AssignmentExpression" && chainOf(parent.left).calls.length === 0)
      return this.keyOf(parent.left);
    if (parent?.type === "Property" && parent.value === child) {
      const holder = this.#holderOf(tree.parentOf(parent) as Node);
      return holder && `${holder}.${keyName(parent.key, parent.computed)}`;
    }
    const call = parent?.type === "MemberExpression" ? tree.useOf(parent).parent : undefined;
    return call && this.setUpBy(call) ? this.#holderOf(call) : undefined;
  }
}
