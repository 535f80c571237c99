import type { Node } from "oxc-parser";
import type { FunctionNode } from "../../../source/javascript/walk.ts";
import type { TestFile } from "../../../test-syntax/test-file.ts";
import { OP, TELL, type TestModule } from "../../probe/protocol.ts";
import type { Edits } from "../edits.ts";
import type { TestPlan } from "../plans.ts";

/** What the passes over one file of test code share. */
export interface Context extends TestFile {
  module: TestModule;
  plan: TestPlan;
  marks: Marks;
  /** The index of each assertion's site. */
  sites: Map<Node, number>;
  /** The same for each condition that guards a `throw`. */
  guards: Map<Node, number>;
}

type Op = (typeof OP)[keyof typeof OP];
type Span = { start: number; end: number };

export const tell = (op: Op, index = 0, ...rest: string[]): string => `${TELL}(${[op, index, ...rest].join(",")})`;

/** Collects insertions from several passes, in any order, and makes them so that they nest. */
export class Marks {
  readonly #all: { start: number; end: number; open: string; close: string }[] = [];

  around({ start, end }: Span, open: string, close: string): void {
    this.#all.push({ start, end, open, close });
  }

  /** Reports an expression's value once it is evaluated, and passes it on. */
  value(node: Node, op: Op, index = 0, extra?: string): void {
    const inner = node.type === "SpreadElement" ? node.argument : node;
    this.around(inner, `${TELL}(${op},${index},`, `${extra ? `,${extra}` : ""})`);
    if (inner.type === "SequenceExpression") this.around(inner, "(", ")");
  }

  /** Runs code just before an expression. It starts with a name, so it cannot join the line above as `(` would. */
  first(node: Span, code: string): void {
    this.around(node, `${TELL}(${OP.none},(${code}),`, ")");
  }

  /** For a statement in a list of statements. */
  before(statement: Node, code: string): void {
    this.#all.push({ start: statement.start, end: Number.POSITIVE_INFINITY, open: `${code};`, close: "" });
  }

  after(statement: Node, code: string): void {
    this.around(statement, "", `;${code};`);
  }

  /** Runs code as the body of a function or loop begins. */
  atStart(owner: FunctionNode | { body: Node }, code: string): void {
    const { body } = owner;
    if (body?.type === "BlockStatement")
      this.#all.push({ start: body.start + 1, end: Number.MAX_VALUE, open: `${code};`, close: "" });
    else if (body && "params" in owner) this.first(body, code);
    else if (body) this.#all.push({ start: body.start, end: body.end + 0.5, open: `{${code};`, close: "}" });
  }

  apply(edits: Edits): void {
    // Stable, so of two marks on one node the earlier is the outer.
    for (const { start, end, open, close } of this.#all.toSorted(
      (a, b) => a.start - b.start || (a.end === b.end ? 0 : b.end - a.end),
    )) {
      if (open) edits.before(start, open);
      if (close) edits.after(Math.floor(end), close);
    }
  }
}
