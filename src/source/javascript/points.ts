// The points of a file at which execution is recorded. The inventory counts those of the source, so a file has the same
// coverable lines whether or not it was ever loaded. Probes go at those of the compiled text that stand for them.
import type { IfStatement, Node, Statement, VariableDeclaration } from "oxc-parser";
import { functionsOf, type SourceFunction } from "./functions.ts";
import { type Ignores, ignoresOf } from "./ignores.ts";
import type { Parsed } from "./parse.ts";
import type { Point, Points, Span } from "./sites.ts";
import { eachChild, type FunctionNode, isDirective, isErased, isFunction, startOf, unwrap } from "./walk.ts";

type Traits = Partial<Pick<Point, "line" | "branch" | "span" | "node" | "entry" | "eager" | "after">>;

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
  #add(form: Point["form"], start: number, end: number, { line = 0, branch = -1, ...traits }: Traits): Point {
    const last = this.found.points.at(-1);
    const samePlace = last?.form === form && last.start === start && last.end === end && form !== "else";
    if (last && samePlace && !(last.line && line) && (last.branch < 0 || branch < 0)) {
      last.line ||= line;
      last.branch = Math.max(last.branch, branch);
      last.node ??= traits.node;
      return last;
    }
    const point: Point = { form, start, end, line, function: this.#function, branch, span: { start, end }, ...traits };
    this.found.points.push(point);
    this.found.sites.push(point);
    return point;
  }

  #addStatement(node: Node, line: number, span: Span = node): Point {
    const start = startOf(node);
    return this.#add("statement", start, start, { line, node, span });
  }

  #addExpression(node: Node, traits: Traits): void {
    this.#add("expression", node.start, node.end, { node, ...traits });
  }

  #branch(of: Node, arm: number, at: Node = of): number {
    const { lineOf, columnOf } = this.#parsed;
    const line = lineOf(of.start);
    if (this.#ignoring || this.#ignores.hasLine(line) || this.#ignores.hasLine(lineOf(at.start))) return -1;
    // `a || b ? c : d` has two sets of branches that start at one column.
    const kind = of.type === "LogicalExpression" ? "l" : "";
    return this.found.branches.push({ line, key: `${columnOf(of.start)}${kind}:${arm}` }) - 1;
  }

  #within<T>(node: Node, ignore: boolean, visit: () => T): T {
    const was = this.#ignoring;
    this.#ignoring ||= ignore || this.#ignores.hintAt(node.start) === "next";
    const result = visit();
    this.#ignoring = was;
    return result;
  }

  /** A list of statements that is entered as a whole: one probe marks the entry, shared with the first statement's. */
  #enter(statements: readonly Node[], whenEmpty: number, traits: Traits): Point {
    const first = statements.find((each) => !isDirective(each));
    const start = first ? startOf(first) : whenEmpty;
    const entry = this.#add("statement", start, start, traits);
    this.#list(statements);
    return entry;
  }

  #list(statements: readonly Node[]): void {
    let previous: Point | undefined;
    for (const statement of statements) {
      const point = this.#statement(statement);
      if (point && previous) point.after = previous;
      previous = point ?? previous;
    }
  }

  #body(body: Statement, branch = -1): Point {
    if (body.type !== "BlockStatement") this.found.sites.push({ form: "braces", start: body.start, end: body.end });
    const statements = body.type === "BlockStatement" ? body.body : [body];
    return this.#enter(statements, body.end - 1, { branch, span: body, entry: "block" });
  }

  /** Gives the statement's own point, if it has one. */
  #statement(node: Node): Point | undefined {
    if (isErased(node) || isDirective(node)) return undefined;
    return this.#within(node, isInSourceTest(node, this.#parsed.text), () => {
      const inner = node.type === "ExportNamedDeclaration" ? node.declaration : node;
      if (inner?.type === "VariableDeclaration") return this.#declaration(inner, node);
      const point = COUNTED.has(node.type) ? this.#addStatement(node, this.#line(node.start)) : undefined;
      this.#below(node);
      return point;
    });
  }

  #declaration({ declarations }: VariableDeclaration, statement: Node): Point | undefined {
    let first: Point | undefined;
    declarations.forEach((declarator, index) => {
      this.#within(declarator, false, () => {
        const { id, init } = declarator;
        const line = init ? this.#line(unwrap(init).start) : 0;
        if (init && (index === 0 || takesName(init))) {
          const point = this.#addStatement(statement, line, first ? declarator : statement);
          first ??= point;
        }
        this.#visit(id);
        if (init && index > 0 && !takesName(init)) this.#addExpression(init, { line });
        if (init) this.#visit(init);
      });
    });
    return first;
  }

  #if(node: IfStatement): void {
    const hint = this.#ignores.hintAt(node.start);
    const { consequent, alternate } = node;
    // Declared first, so that it closes last: after the braces of the consequent.
    const missing =
      alternate || hint === "else"
        ? undefined
        : this.#add("else", node.start, node.end, { branch: this.#branch(node, 1) });
    this.#visit(node.test);
    const entry = this.#within(consequent, hint === "if", () =>
      this.#body(consequent, this.#branch(node, 0, consequent)),
    );
    if (missing) missing.after = entry;
    if (alternate)
      this.#within(alternate, hint === "else", () => this.#body(alternate, this.#branch(node, 1, alternate)));
  }

  #arm(of: Node, arm: number, node: Node): void {
    this.#within(node, false, () => {
      const eager = of.type === "LogicalExpression" && arm === 0;
      this.#addExpression(node, { branch: this.#branch(of, arm, node), eager });
      this.#visit(node);
    });
  }

  #functionBody(node: FunctionNode): void {
    const outermost = this.#byNode.get(node);
    const inFunction = this.#inFunction;
    const index = this.#function;
    this.#inFunction = true;
    if (outermost) {
      const hidden =
        this.#ignoring || (this.#ignores.hasLine(outermost.line) && this.#ignores.hasLine(outermost.endLine));
      if (hidden) this.found.ignored.push(outermost);
      else this.#function = this.found.functions.push(outermost) - 1;
    }
    for (const parameter of node.params) this.#visit(parameter);
    const { body } = node;
    const span = { start: Math.min(node.start, outermost?.start ?? node.start), end: node.end };
    this.found.sites.push({ form: "body", node, function: this.#function, span });
    if (body?.type === "BlockStatement") {
      this.#enter(body.body, body.end - 1, { span: body, entry: "function" });
    } else if (body) {
      this.#addExpression(body, { line: this.#line(unwrap(body).start), entry: "function" });
      this.#visit(body);
    }
    this.#inFunction = inFunction;
    this.#function = index;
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
        this.#list(node.body);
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
        eachChild(node, (child, role) => {
          if (role === "body") this.#body(node.body).repeats = true;
          else this.#visit(child);
        });
        break;
      case "SwitchStatement":
        this.#visit(node.discriminant);
        node.cases.forEach((each, arm) => {
          this.#within(each, false, () => {
            if (each.test) this.#visit(each.test);
            const span = { start: each.consequent[0]?.start ?? each.end, end: each.end };
            this.#enter(each.consequent, each.end, { branch: this.#branch(node, arm, each), span, entry: "case" });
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
            this.#addExpression(child, { line: this.#line(child.start) });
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
    const { program, lineOf, markup } = this.#parsed;
    this.#below(program);
    // A file of re-exports or enums has nothing to count, yet it is either loaded or not.
    const first = program.body.find(runsOnLoad);
    const { points, functions, ignored } = this.found;
    if (markup !== undefined) {
      const point = {
        form: "markup",
        start: markup,
        end: markup,
        line: this.#line(markup),
        function: -1,
        branch: -1,
      } as const;
      points.push({ ...point, span: point });
    } else if (first && points.length + functions.length + ignored.length === 0 && !this.#ignoring) {
      this.#addStatement(first, this.#ignores.hasLine(lineOf(first.start)) ? 0 : lineOf(first.start)).onLoad = true;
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

export function isInSourceTest(node: Node, text: string): boolean {
  return node.type === "IfStatement" && text.startsWith("import.meta.vitest", node.test.start);
}

export function pointsOf(parsed: Parsed): Points {
  return new Finder(parsed).program();
}
