// What `--trace` puts into product code: each function says when it starts, pauses, resumes and ends. Nothing that goes
// in awaits or makes a promise, so the program's microtasks keep their order.
import type { Node } from "oxc-parser";
import type { Parsed } from "../../source/javascript/parse.ts";
import type { Site, Span } from "../../source/javascript/sites.ts";
import { eachChild, type FunctionNode, isDirective, isFunction, walk } from "../../source/javascript/walk.ts";
import { PROBE_GLOBAL, STEP, TRACE, TRACE_CLOSES, TRACE_OPENS } from "../probe/protocol.ts";

export interface TracedFunction {
  /** Index into the plan's callees. */
  callee: number;
  /** A nameless closure that cannot pause. While the call that made it runs it, it is part of that call. */
  isPart: boolean;
}

export interface Wrap extends Span {
  open: string;
  close: string;
  isStatement: boolean;
}

/** The function that the walk is in, and the variable that holds its call. */
interface Scope {
  node: FunctionNode;
  call: string;
}

/** Whether the body would do something else inside a `try`, or pauses where nothing can be put. */
function resistsTracing({ body }: FunctionNode, isTypeScript: boolean): boolean {
  if (body?.type !== "BlockStatement") return false;
  const declared: string[] = [];
  let resists = false;
  walk(body, (node) => {
    // TypeScript puts parameter properties after a `super(…)` that it expects at the top of the body.
    resists ||= isTypeScript && node.type === "CallExpression" && node.callee.type === "Super";
    resists ||= node.type === "VariableDeclaration" && node.kind === "await using";
    if (node.type === "FunctionDeclaration" && node.id) declared.push(node.id.name);
    if (node.type === "VariableDeclaration" && node.kind === "var")
      for (const { id } of node.declarations)
        walk(id, (part) => part.type !== "Identifier" || declared.push(part.name));
    return !isFunction(node);
  });
  // A block may not declare a function's name twice, as a body may.
  const isDeclaredTwice = (name: string): boolean => declared.indexOf(name) !== declared.lastIndexOf(name);
  return (
    resists || body.body.some((node) => node.type === "FunctionDeclaration" && isDeclaredTwice(node.id?.name ?? ""))
  );
}

const unlabelled = (node: Node): Node => (node.type === "LabeledStatement" ? unlabelled(node.body) : node);
const marked = (code: string): string => `${TRACE_OPENS}${code}${TRACE_CLOSES}`;

/** Outer before inner, in the text's order. */
export function traceWraps({ path, program }: Parsed, traced: ReadonlyMap<Node, TracedFunction>): Wrap[] {
  const wraps: Wrap[] = [];
  const isTypeScript = /\.[cm]?tsx?$/.test(path);
  const wrap = ({ start, end }: Span, open: string, close: string, isStatement = false): void => {
    wraps.push({ start, end, open: marked(open), close: marked(close), isStatement });
  };

  function wrapBody(node: FunctionNode, body: Node, { callee, isPart }: TracedFunction, maker?: string): Scope {
    const call = `${TRACE}${callee}`;
    // The text of a closure may be run where its maker's variable is not.
    const madeBy = maker ? `typeof ${maker}=="object"?${maker}:void 0` : "void 0";
    const enter = `const ${call}=${TRACE}(${isPart ? STEP.enterPart : STEP.enter},${madeBy},${callee});try`;
    const leave = `finally{${TRACE}(${STEP.leave},${call})}}`;
    if (body.type === "BlockStatement") {
      const directives = body.body.flatMap((each) =>
        isDirective(each) && "directive" in each ? [each.directive] : [],
      );
      wrap(body, `{${directives.map((each) => `${JSON.stringify(each)};`).join("")}${enter}`, leave);
    } else wrap(body, `{${enter}{return(`, `)}${leave}`);
    return { node, call };
  }

  function wrapPauses(node: Node, parent: Node, { node: { async, generator }, call }: Scope): void {
    const step = (kind: number): string => `${TRACE}(${kind},${call},`;
    const resume = `${step(STEP.resume)});`;
    if (node.type === "AwaitExpression" || node.type === "YieldExpression") {
      wrap(node, step(STEP.resume), node.argument ? ")" : ` ${step(STEP.pause)}))`);
      const delegates = node.type === "YieldExpression" && node.delegate;
      const kind = !delegates ? STEP.pause : async ? STEP.iterateAsync : STEP.iterate;
      if (node.argument) wrap(node.argument, step(kind), ")");
    }
    // An async generator awaits what it returns.
    if (node.type === "ReturnStatement" && node.argument && async && generator)
      wrap(node.argument, `${step(STEP.pause)}(`, "))");
    // A pause may end in a throw or a return, which passes over the step that follows it.
    if (node.type === "TryStatement")
      for (const block of [node.handler?.body, node.finalizer]) if (block) wrap(block, `{${resume}`, "}", true);
    const loop = unlabelled(node);
    if (loop.type === "ForOfStatement" && parent.type !== "LabeledStatement") {
      if (loop.await) wrap(node, "try{", `}finally{${resume}}`, true);
      if (loop.await) wrap(loop.right, step(STEP.iterateAsync), ")");
      wrap(loop.body, `{${resume}try{`, `}finally{${resume}}}`, true);
    }
  }

  function visit(node: Node, parent: Node, scope: Scope | undefined, maker: string | undefined): void {
    if (isFunction(node)) {
      // The parameters cannot see the variable of their own body.
      for (const parameter of node.params) visit(parameter, node, undefined, maker);
      if (!node.body) return;
      const plan = traced.get(node);
      const inner = plan && !resistsTracing(node, isTypeScript) ? wrapBody(node, node.body, plan, maker) : undefined;
      visit(node.body, node, inner, inner?.call ?? maker);
      return;
    }
    if (scope?.node.async || scope?.node.generator) wrapPauses(node, parent, scope);
    eachChild(node, (child) => visit(child, node, scope, maker));
  }

  visit(program, program, undefined, undefined);
  // Of two around the same text, the one that was made first stays outside.
  return wraps.sort((a, b) => a.start - b.start || b.end - a.end);
}

/** Whether the wrap must be put in before the site's probe, for the two to nest. */
export function goesBefore(wrap: Wrap, site: Exclude<Site, { form: "body" }>): boolean {
  if (wrap.start !== site.start) return wrap.start < site.start;
  return wrap.isStatement || (site.form === "expression" && wrap.end >= site.end);
}

/** Declares the function that the wraps call. Its first call replaces it. */
export function traceTail(key: string): string {
  const found = `typeof ${PROBE_GLOBAL}=="object"&&${PROBE_GLOBAL}.steps`;
  const steps = `${found}?${PROBE_GLOBAL}.steps(${JSON.stringify(key)}):function(s,c,v){return v}`;
  return `function ${TRACE}(s,c,v){return(${TRACE}=${steps})(s,c,v)}`;
}
