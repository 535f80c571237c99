// Whether all that a test's assertions examine was made by the test itself. The search goes from each assertion to
// every statement that shares a variable with it, and gives up at the first that leads outside the test's code.

import type { Node } from "oxc-parser";
import type { Assertion } from "../assertions.ts";
import { type Declaration, lineageOf } from "../declarations.ts";
import { literalOf } from "../operands.ts";
import { expectsNothing } from "../reach.ts";
import type { TestFile } from "../test-file.ts";
import { type Binding, contains, declaredAs, isInside } from "../tree.ts";
import { PLAIN_MATCHER, WAS_CALLED } from "../vocabulary/asserting.ts";
import { mayBeCopy } from "./copies.ts";
import { isDefinition, type Statement, type Statements } from "./statements.ts";

/** What the text shows. The run has yet to bear it out. */
export interface OwnValues {
  /** Its own functions and classes that do use the product, and count only if they bear the name of a product one. */
  copies: string[];
  /** Whether this statement is part of making those values. */
  includes(statement: Node): boolean;
  /** Whether this statement must run no product code, as it would through a polyfill or a spy that calls through. */
  mustBeQuiet(statement: Node): boolean;
  /** Mocks whose calls are asked about, and how many of those the test makes itself. */
  mocks: Map<Node, number>;
}

class Search {
  readonly followed = new Set<Statement>();
  readonly copies: string[] = [];
  readonly #visited = new Set<Binding>();
  readonly #file: TestFile;
  readonly #statements: Statements;
  readonly #lineage: (Declaration | undefined)[];

  constructor(file: TestFile, statements: Statements, test: Declaration) {
    this.#file = file;
    this.#statements = statements;
    this.#lineage = [undefined, ...lineageOf(test)];
  }

  /** Each of these is true if it stays inside. */
  follow(statement: Statement): boolean {
    if (this.followed.has(statement)) return true;
    this.followed.add(statement);
    const { defines, leadsOutside, variables } = statement;
    if (defines && this.#callsOutside(statement, new Set()) && mayBeCopy(this.#file, declaredAs(defines) as Node)) {
      this.copies.push(defines.name);
      return true;
    }
    return !leadsOutside && [...variables].every((binding) => this.#visit(binding));
  }

  #callsOutside(statement: Statement, seen: Set<Statement>): boolean {
    if (seen.has(statement)) return false;
    seen.add(statement);
    const called = [...statement.variables].filter(isDefinition).map(({ id }) => this.#statements.around(id));
    return statement.leadsOutside || called.some((each) => this.#callsOutside(each, seen));
  }

  #visit(binding: Binding): boolean {
    if (this.#visited.has(binding)) return true;
    this.#visited.add(binding);
    if (this.#isGivenFromOutside(binding) || !this.follow(this.#statements.around(binding.id))) return false;
    const { tree } = this.#file;
    const isCalled = (id: Node): boolean => {
      const { parent, child } = tree.useOf(id);
      return parent !== undefined && "callee" in parent && parent.callee === child;
    };
    // To call a function changes nothing in it. What it changes elsewhere is found from there.
    const mentions = isDefinition(binding)
      ? binding.reads.filter((id) => !isCalled(id))
      : [...binding.reads, ...binding.writes];
    const isFresh = binding.writes.some(
      (id) => tree.functionAround(id) && this.#isForTest(this.#statements.around(id), true),
    );
    return mentions.every((id) => this.#reach(this.#statements.around(id), binding, isFresh, new Set()));
  }

  #isForTest({ owner, defines }: Statement, mustRun = false): boolean {
    return this.#lineage.includes(owner) && !(mustRun && defines);
  }

  /** Other tests can have touched a variable, unless it is set anew for this one. A function does so when it is called. */
  #reach(statement: Statement, binding: Binding, isFresh: boolean, seen: Set<Statement>): boolean {
    if (seen.has(statement) || (isFresh && !this.#isForTest(statement))) return true;
    seen.add(statement);
    const { defines, node } = statement;
    // A mock that was told its answer stands for that answer, and not for the object that holds it.
    if (!defines)
      return !(statement.leadsOutside || statement.variables.has(binding) || seen.size > 1) || this.follow(statement);
    if (binding !== defines && isInside(binding.id, node)) return this.follow(statement);
    return defines.reads.every((id) => this.#reach(this.#statements.around(id), binding, isFresh, seen));
  }

  /** A fixture, a context, or an argument of a function that declares tests. */
  #isGivenFromOutside({ isParameter, within, id }: Binding): boolean {
    const { tree, declarations } = this.#file;
    if (!isParameter || !within) return false;
    const { parent } = tree.useOf(within);
    if (this.#statements.isRunnersCallback(within)) {
      const hasTable = (declarations.get(parent as Node)?.table.length ?? 0) > 0;
      return (
        !hasTable ||
        (within.params.findIndex((each) => isInside(id, each)) > 0 &&
          /\.for\b/.test(tree.text.slice(parent?.start, within.start)))
      );
    }
    return parent?.type !== "CallExpression" && isInside(this.#lineage.at(-1)?.call as Node, within);
  }
}

/** Any other matcher may look at more than its operands. */
function isPlain({ subject, meaning, chain }: Assertion): boolean {
  const matcher = chain.names.at(-1) ?? "";
  return subject !== undefined && (meaning !== undefined || PLAIN_MATCHER.test(matcher) || WAS_CALLED.test(matcher));
}

const isAboutAbsence = (assertion: Assertion): boolean =>
  expectsNothing(assertion) && assertion.meaning !== "false" && literalOf(assertion.expected[0]) !== false;

export function ownValuesOf(
  file: TestFile,
  statements: Statements,
  test: Declaration,
  assertions: Map<Node, Assertion>,
): OwnValues | undefined {
  const all = [...assertions.values()].filter(({ fails }) => !fails);
  // That something is absent may be the product's doing, as where it did not pollute a prototype.
  if (!all.every(isPlain) || !all.some((each) => each.compares === "values" && !isAboutAbsence(each))) return undefined;
  const search = new Search(file, statements, test);
  if (![...assertions.keys()].every((node) => search.follow(statements.around(node)))) return undefined;

  const mocks = new Map<Node, number>();
  for (const mock of [...search.followed].flatMap(({ asksOf }) => asksOf)) {
    const key = statements.answers.keyOf(mock);
    let calls = 0;
    contains(test.body as Node, (node) => {
      if (node.type === "CallExpression" && node.end < mock.start && statements.answers.keyOf(node.callee) === key) {
        if (search.follow(statements.around(node))) calls++;
      }
      return false;
    });
    if (calls === 0) return undefined;
    mocks.set(mock, calls);
  }
  const { copies, followed } = search;
  const own = new Set([...followed].map(({ node }) => node));
  const isOpenToProduct = all.some(isAboutAbsence) || [...followed].some(({ setsMockUp }) => setsMockUp);
  return {
    copies,
    mocks,
    includes: (node) => own.has(node),
    mustBeQuiet: (node) => copies.length === 0 && (isOpenToProduct || own.has(node)),
  };
}
