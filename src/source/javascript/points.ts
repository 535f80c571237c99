// The points of a file at which execution is recorded. The inventory counts them and the instrumenter puts a probe at
// each, so a file has the same coverable lines whether or not it was ever loaded.
import type { IfStatement, Node, Statement, VariableDeclaration } from "oxc-parser";
import { functionsOf, type SourceFunction } from "./functions.ts";
import { type Ignores, ignoresOf } from "./ignores.ts";
import type { Parsed } from "./parse.ts";
import { eachChild, type FunctionNode, isDirective, isErased, isFunction, unwrap } from "./walk.ts";

export interface Point {
  /** A probe goes in as a statement at `start`, around the expression up to `end`, or as a missing `else` at `end`. */
  form: "statement" | "expression" | "else";
  start: number;
  end: number;
  /** The line that it covers, or 0. */
  line: number;
  /** Indexes into `functions` and `branches`, or -1. */
  function: number;
  branch: number;
}

export type Site =
  | Point
  /** Around a body that is a single statement, so that a probe fits in. */
  | { form: "braces"; start: number; end: number }
  /** The body of a function or of a closure in it, which a trace wraps. */
  | { form: "body"; node: FunctionNode; function: number };

export interface Points {
  /** Outer before inner. */
  sites: Site[];
  points: Point[];
  functions: SourceFunction[];
  /** Functions left out by an ignore comment. */
  ignored: SourceFunction[];
  branches: { line: number; key: string }[];
}

const COUNTED = new Set([
  ...["ExpressionStatement", "ReturnStatement", "ThrowStatement", "BreakStatement", "ContinueStatement"],
  ...["IfStatement", "SwitchStatement", "TryStatement", "LabeledStatement", "WithStatement", "DebuggerStatement"],
  ...["ForStatement", "ForInStatement", "ForOfStatement", "WhileStatement", "DoWhileStatement"],
]);

/** Wrapping one would cost it the name that it takes from its binding. */
function takesName(value: Node): boolean {
  const node = unwrap(value);
  return (isFunction(node) || node.type === "ClassExpression") && !node.id;
}

class Finder {
  readonly found: Points = { sites: [], points: [], functions: [], ignored: [], branches: [] };
  readonly #parsed: Parsed;
  readonly #ignores: Ignores;
  readonly #byNode: Map<Node, SourceFunction>;
  /** The lines on which a function starts. */
  readonly #heads: Set<number>;
  /** Ignored code keeps its probes, which then cover nothing: a test that runs it is still no fake. */
  #ignoring: boolean;
  #inFunction = false;
  #function = -1;

  constructor(parsed: Parsed) {
    const functions = functionsOf(parsed);
    this.#parsed = parsed;
    this.#ignores = ignoresOf(parsed);
    this.#ignoring = this.#ignores.file;
    this.#byNode = new Map(functions.map((each) => [each.node, each]));
    this.#heads = new Set(functions.flatMap((each) => [each.line, parsed.lineOf(each.node.start)]));
  }

  #line(offset: number): number {
    const line = this.#parsed.lineOf(offset);
    // `const f = () => …` runs on load. Counting it would show a line of a function that nothing entered as covered.
    const definesFunction = !this.#inFunction && this.#heads.has(line);
    return this.#ignoring || definesFunction || this.#ignores.hasLine(line) ? 0 : line;
  }

  /** A probe at the very place of the last one would always fire with it, so the two are one. */
  #add(form: Point["form"], start: number, end = start, { line = 0, branch = -1 } = {}): void {
    const last = this.found.points.at(-1);
    const samePlace = last?.form === form && last.start === start && last.end === end && form !== "else";
    if (last && samePlace && !(last.line && line) && (last.branch < 0 || branch < 0)) {
      last.line ||= line;
      last.branch = Math.max(last.branch, branch);
      return;
    }
    const point = { form, start, end, line, function: this.#function, branch };
    this.found.points.push(point);
    this.found.sites.push(point);
  }

  #branch(of: Node, arm: number, at: Node = of): number {
    const { lineOf, columnOf } = this.#parsed;
    const line = lineOf(of.start);
    if (this.#ignoring || this.#ignores.hasLine(line) || this.#ignores.hasLine(lineOf(at.start))) return -1;
    // `a || b ? c : d` has two sets of branches that start at one column.
    const kind = of.type === "LogicalExpression" ? "l" : "";
    return this.found.branches.push({ line, key: `${columnOf(of.start)}${kind}:${arm}` }) - 1;
  }

  #within(node: Node, ignore: boolean, visit: () => void): void {
    const was = this.#ignoring;
    this.#ignoring ||= ignore || this.#ignores.hintAt(node.start) === "next";
    visit();
    this.#ignoring = was;
  }

  /** A list of statements that is entered as a whole: one probe marks the entry, shared with the first statement's. */
  #enter(statements: readonly Node[], whenEmpty: number, branch: number): void {
    const first = statements.find((each) => !isDirective(each));
    this.#add("statement", first?.start ?? whenEmpty, undefined, { branch });
    for (const statement of statements) this.statement(statement);
  }

  #body(body: Statement, branch = -1): void {
    if (body.type !== "BlockStatement") this.found.sites.push({ form: "braces", start: body.start, end: body.end });
    this.#enter(body.type === "BlockStatement" ? body.body : [body], body.end - 1, branch);
  }

  statement(node: Node): void {
    if (isErased(node) || isDirective(node)) return;
    this.#within(node, isInSourceTest(node, this.#parsed.text), () => {
      const inner = node.type === "ExportNamedDeclaration" ? node.declaration : node;
      if (inner?.type === "VariableDeclaration") {
        this.#declaration(inner, node.start);
        return;
      }
      if (COUNTED.has(node.type)) this.#add("statement", node.start, undefined, { line: this.#line(node.start) });
      this.#below(node);
    });
  }

  #declaration({ declarations }: VariableDeclaration, start: number): void {
    declarations.forEach((declarator, index) => {
      this.#within(declarator, false, () => {
        const { id, init } = declarator;
        const line = init ? this.#line(unwrap(init).start) : 0;
        if (init && (index === 0 || takesName(init))) this.#add("statement", start, undefined, { line });
        this.#visit(id);
        if (init && index > 0 && !takesName(init)) this.#add("expression", init.start, init.end, { line });
        if (init) this.#visit(init);
      });
    });
  }

  #if(node: IfStatement): void {
    const hint = this.#ignores.hintAt(node.start);
    const { consequent, alternate } = node;
    // Declared first, so that it closes last: after the braces of the consequent.
    if (!alternate && hint !== "else") this.#add("else", node.start, node.end, { branch: this.#branch(node, 1) });
    this.#visit(node.test);
    this.#within(consequent, hint === "if", () => this.#body(consequent, this.#branch(node, 0, consequent)));
    if (alternate)
      this.#within(alternate, hint === "else", () => this.#body(alternate, this.#branch(node, 1, alternate)));
  }

  #arm(of: Node, arm: number, node: Node): void {
    this.#within(node, false, () => {
      this.#add("expression", node.start, node.end, { branch: this.#branch(of, arm, node) });
      this.#visit(node);
    });
  }

  #functionBody(node: FunctionNode): void {
    const outermost = this.#byNode.get(node);
    const [inFunction, index] = [this.#inFunction, this.#function];
    this.#inFunction = true;
    if (outermost) {
      const hidden =
        this.#ignoring || (this.#ignores.hasLine(outermost.line) && this.#ignores.hasLine(outermost.endLine));
      if (hidden) this.found.ignored.push(outermost);
      else this.#function = this.found.functions.push(outermost) - 1;
    }
    for (const parameter of node.params) this.#visit(parameter);
    const { body } = node;
    this.found.sites.push({ form: "body", node, function: this.#function });
    if (body?.type === "BlockStatement") {
      this.#enter(body.body, body.end - 1, -1);
    } else if (body) {
      this.#add("expression", body.start, body.end, { line: this.#line(unwrap(body).start) });
      this.#visit(body);
    }
    [this.#inFunction, this.#function] = [inFunction, index];
  }

  #visit(node: Node): void {
    if (this.#ignores.hintAt(node.start) === "next") this.#within(node, true, () => this.#below(node));
    else this.#below(node);
  }

  #below(node: Node): void {
    if (isFunction(node)) {
      this.#functionBody(node);
      return;
    }
    switch (node.type) {
      case "Program":
      case "BlockStatement":
      case "StaticBlock":
      case "TSModuleBlock":
        for (const statement of node.body) this.statement(statement);
        break;
      case "IfStatement":
        this.#if(node);
        break;
      case "ForStatement":
      case "ForInStatement":
      case "ForOfStatement":
      case "WhileStatement":
      case "DoWhileStatement":
      case "WithStatement":
        // Even an empty body gets a probe: it is where an endless loop is noticed.
        eachChild(node, (child, role) => (role === "body" ? this.#body(node.body) : this.#visit(child)));
        break;
      case "SwitchStatement":
        this.#visit(node.discriminant);
        node.cases.forEach((each, arm) => {
          this.#within(each, false, () => {
            if (each.test) this.#visit(each.test);
            this.#enter(each.consequent, each.end, this.#branch(node, arm, each));
          });
        });
        break;
      case "ConditionalExpression":
        this.#visit(node.test);
        this.#arm(node, 0, node.consequent);
        this.#arm(node, 1, node.alternate);
        break;
      case "LogicalExpression":
        for (const [arm, operand] of operandsOf(node).entries()) this.#arm(node, arm, operand);
        break;
      case "AssignmentPattern":
        this.#visit(node.left);
        if (takesName(node.right)) this.#visit(node.right);
        else this.#arm(node, 0, node.right);
        break;
      case "PropertyDefinition":
      case "AccessorProperty":
        eachChild(node, (child, role) => {
          if (role === "value" && !takesName(child)) {
            this.#add("expression", child.start, child.end, { line: this.#line(child.start) });
          }
          this.#visit(child);
        });
        break;
      case "TSEnumDeclaration":
        // Its values must stay constant expressions.
        break;
      default:
        eachChild(node, (child) => this.#visit(child));
    }
  }

  program(): Points {
    const { program, lineOf } = this.#parsed;
    this.#below(program);
    // A file of re-exports or enums has nothing to count, yet it is either loaded or not.
    const first = program.body.find(runsOnLoad);
    const { points, functions, ignored } = this.found;
    if (first && points.length + functions.length + ignored.length === 0 && !this.#ignoring) {
      this.#add("statement", first.start, undefined, {
        line: this.#ignores.hasLine(lineOf(first.start)) ? 0 : lineOf(first.start),
      });
    }
    return this.found;
  }
}

function runsOnLoad(node: Node): boolean {
  if (isErased(node) || isDirective(node) || node.type === "ImportDeclaration" || node.type === "EmptyStatement")
    return false;
  if (node.type === "ExportDefaultDeclaration") return !isErased(node.declaration);
  if (node.type === "TSModuleDeclaration") return node.body?.body.some(runsOnLoad) ?? false;
  if (node.type !== "ExportNamedDeclaration") return true;
  return node.declaration ? runsOnLoad(node.declaration) : node.specifiers.some((each) => !isErased(each));
}

function operandsOf(expression: Node): Node[] {
  const node = expression.type === "ParenthesizedExpression" ? expression.expression : expression;
  return node.type === "LogicalExpression" ? [...operandsOf(node.left), ...operandsOf(node.right)] : [expression];
}

function isInSourceTest(node: Node, text: string): boolean {
  return node.type === "IfStatement" && text.startsWith("import.meta.vitest", node.test.start);
}

export function pointsOf(parsed: Parsed): Points {
  return new Finder(parsed).program();
}
