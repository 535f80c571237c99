// Test code as statements and the variables that they share. Whatever one statement mentions may reach all else that
// it mentions, by assignment, by a call, through a callback or by deciding a branch. That is coarse, and errs to one
// side only: towards a value having met the product.

import type { Node } from "oxc-parser";
import { isFunction, unwrap, walk } from "../../source/javascript/walk.ts";
import { chainOf } from "../chains.ts";
import { type Declaration, declarationAround, hookIn, lineageOf } from "../declarations.ts";
import { isPrimitive } from "../operands.ts";
import type { TestFile } from "../test-file.ts";
import { type Binding, contains, declaredAs } from "../tree.ts";
import { WAS_CALLED } from "../vocabulary/asserting.ts";
import { CannedAnswers, makesMock } from "./canned-answers.ts";
import { isOutsideName, isOutsideSyntax } from "./outside.ts";

export interface Statement {
  node: Node;
  /** The test or suite that it is in. */
  owner: Declaration | undefined;
  variables: Set<Binding>;
  /** It mentions the product, or something that the product could reach. */
  leadsOutside: boolean;
  /** The function or class that it declares. */
  defines?: Binding;
  /** It tells a mock what to answer, which hands that to the product if the product runs. */
  setsMockUp?: true;
  /** Mocks whose calls it asks about. */
  asksOf: Node[];
}

export function isDefinition(binding: Binding): boolean {
  const value = binding.writes.length === 0 ? declaredAs(binding) : undefined;
  // A decorator is handed its class.
  const isClass = value?.type.startsWith("Class") && !contains(value, (each) => each.type === "Decorator");
  return value !== undefined && (isFunction(value) || isClass === true);
}

export class Statements {
  readonly #file: TestFile;
  readonly #known = new Map<Node, Statement>();
  #answers: CannedAnswers | undefined;

  constructor(file: TestFile) {
    this.#file = file;
  }

  get answers(): CannedAnswers {
    this.#answers ??= new CannedAnswers(this.#file);
    return this.#answers;
  }

  /** The callback of a test, a suite or a hook. */
  isRunnersCallback(node: Node): boolean {
    const { tree, origins, declarations } = this.#file;
    const { parent, child } = isFunction(node) ? tree.useOf(node) : {};
    const call = parent?.type === "Property" ? tree.ancestorsOf(parent)[1] : parent;
    return call !== undefined && (declarations.get(call)?.body === node || hookIn(call, origins) === child);
  }

  /** Whether its children run one after another, for the file, a test, a suite or a hook. */
  isSequence(node: Node): boolean {
    const parent = this.#file.tree.parentOf(node);
    if (!parent) return true;
    if (node.type !== "BlockStatement" && (node.type !== "TryStatement" || node.handler)) return false;
    return this.isRunnersCallback(parent) || this.isSequence(parent);
  }

  around(inner: Node): Statement {
    const { tree } = this.#file;
    let node = inner;
    for (let parent = tree.parentOf(node); parent; parent = tree.parentOf(node)) {
      if (this.isSequence(parent) || (isFunction(parent) && parent.body === node && this.isRunnersCallback(parent)))
        break;
      node = parent;
    }
    if (!this.#known.has(node)) this.#known.set(node, this.#read(node));
    return this.#known.get(node) as Statement;
  }

  #read(node: Node): Statement {
    const { tree, declarations } = this.#file;
    const owner = declarationAround(tree, declarations, node);
    const statement: Statement = { node, owner, variables: new Set(), leadsOutside: false, asksOf: [] };
    const isOne = node.type === "VariableDeclaration" && node.declarations.length === 1;
    const id = isOne ? node.declarations[0]?.id : "id" in node ? node.id : undefined;
    const declared = id ? tree.bindingOf(id) : undefined;
    if (declared && isDefinition(declared)) statement.defines = declared;
    this.#mention(statement, node, new Set());
    return statement;
  }

  /** `passed` has the nodes that are not to be looked into. */
  #mention(statement: Statement, whole: Node, passed: Set<Node | undefined>): void {
    const { tree, origins } = this.#file;
    walk(whole, (node, parent) => {
      if (passed.has(node) || statement.leadsOutside) return false;
      if (parent && isFunction(parent) && parent.body === node && this.isRunnersCallback(parent)) return false;
      this.#passOver(statement, node, passed);
      statement.leadsOutside ||= isOutsideSyntax(tree, node, statement.node);
      if (node.type !== "Identifier") return true;
      const binding = tree.bindingOf(node);
      if (binding && !origins.of(node)) {
        const value =
          binding.writes.length === 0 && binding.declaration.type === "VariableDeclarator" && declaredAs(binding);
        if (!value || !isPrimitive(value)) statement.variables.add(binding);
      } else if (tree.isRead(node) || (parent?.type === "AssignmentExpression" && parent.left === node)) {
        statement.leadsOutside ||= isOutsideName(this.#file, node);
      }
      return true;
    });
  }

  /** Leaves out the runner's own names, and puts a mock's answers in the place of the mock. */
  #passOver(statement: Statement, node: Node, passed: Set<Node | undefined>): void {
    const { origins, declarations, recogniser } = this.#file;
    const assertion = recogniser.assertionAt(node);
    if (assertion?.subject || declarations.get(node)?.body || hookIn(node, origins)) passed.add(chainOf(node).root);
    if (makesMock(this.#file, node)) passed.add(chainOf(node).root);
    // The class of an expected error is only named.
    for (const each of assertion?.expectsThrow ? assertion.expected : [])
      if (each.type === "Identifier" && /^[A-Z][a-z]/.test(each.name)) passed.add(each);
    if (statement.owner?.kind !== "test" || node.type !== "CallExpression") return;

    const asked = assertion?.subject;
    if (asked && WAS_CALLED.test(assertion.chain.names.at(-1) ?? "") && this.#setUps(statement, asked).length > 0) {
      statement.asksOf.push(asked);
      passed.add(asked);
    }
    const mock = this.answers.setUpBy(node);
    if (mock && statement.node.type === "ExpressionStatement" && !this.answers.setUpBy(unwrap(mock))) {
      statement.setsMockUp = true;
      passed.add(mock);
    }
    for (const setUp of this.#setUps(statement, node.callee)) {
      passed.add(node.callee);
      if (passed.has(setUp.callee)) continue;
      passed.add(setUp.callee);
      for (const answer of setUp.arguments) this.#mention(statement, answer, passed);
    }
  }

  /** Those that hold for the statement's test. */
  #setUps({ owner }: Statement, mock: Node): ReturnType<CannedAnswers["setUpsOf"]> {
    const { tree, declarations } = this.#file;
    const all = this.answers.setUpsOf(mock);
    if (all.length === 0) return all;
    const lineage: (Declaration | undefined)[] = [undefined, ...lineageOf(owner)];
    return all.filter((each) => lineage.includes(declarationAround(tree, declarations, each)));
  }
}
