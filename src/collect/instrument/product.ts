import type { Node } from "oxc-parser";
import type { Parsed } from "../../source/javascript/parse.ts";
import type { Points, Site } from "../../source/javascript/points.ts";
import { type FunctionNode, isFunction, namePath, unwrap, walk } from "../../source/javascript/walk.ts";
import { HIT, MARK, PROBE_GLOBAL } from "../probe/protocol.ts";
import { Edits, firstStatement, type Instrumented } from "./edits.ts";

const DECLARES = /Declaration$|^EmptyStatement$|^TSExportAssignment$/;

/** Whether loading does something that a test could observe, beyond defining exports. */
function hasEffect(statement: Node): boolean {
  if (statement.type !== "ExpressionStatement") return !DECLARES.test(statement.type);
  const expression = unwrap(statement.expression);
  if (expression.type === "Literal") return false;
  const target = expression.type === "AssignmentExpression" ? namePath(expression.left) : undefined;
  if (target) return ["globalThis", "global", "window", "self", "process", "document"].includes(target[0] as string);
  return !(
    expression.type === "CallExpression" && expression.arguments.some((each) => namePath(each)?.[0] === "exports")
  );
}

/** Compilers put parameter properties after a `super(…)` that they expect at the top of the body, not in a `try`. */
function callsSuper({ body }: FunctionNode): boolean {
  let found = false;
  if (body) {
    walk(body, (node) => {
      found ||= node.type === "CallExpression" && node.callee.type === "Super";
      return !isFunction(node);
    });
  }
  return found;
}

function traceCall(edits: Edits, { node, function: index }: Site & { form: "body" }, { functions }: Points): void {
  if (index < 0 || !node.body || callsSuper(node)) return;
  const callee = index * 2 + (functions[index]?.node === node ? 0 : 1);
  const [enter, leave] = [
    `{const ${HIT}c=${HIT}(${MARK.enter},${callee});try`,
    `finally{${HIT}(${MARK.leave},${HIT}c)}}`,
  ];
  if (node.body.type === "BlockStatement") edits.around(node.body, enter, leave);
  else edits.around(node.body, `${enter}{return(`, `)}${leave}`);
}

export interface ProductOptions {
  key: string;
  /** The source files that it stands for. */
  paths: string[];
  trace: boolean;
}

/** Puts a probe at each point. The probe for point `n` is `__pl(n)`. */
export function instrumentProduct(parsed: Parsed, points: Points, { key, paths, trace }: ProductOptions): Instrumented {
  const edits = new Edits(parsed.text);
  const first = firstStatement(parsed.program);
  if (first) edits.before(first.start, `${HIT}(${MARK.loadBegins});`);

  let index = 0;
  for (const site of points.sites) {
    if (site.form === "braces") edits.around(site, "{", "}");
    else if (site.form === "statement") edits.before(site.start, `${HIT}(${index++});`);
    else if (site.form === "expression") edits.around(site, `(${HIT}(${index++}),`, ")");
    else if (site.form === "else") edits.after(site.end, `else{${HIT}(${index++})}`);
    else if (site.form === "body" && trace) traceCall(edits, site, points);
  }

  const module = JSON.stringify([key, paths, index, parsed.program.body.some(hasEffect)]).slice(1, -1);
  // The first call replaces the function with the probe's own.
  const find = `function ${HIT}(i,v){var p=globalThis.${PROBE_GLOBAL};return(${HIT}=p?p.product(${module}):function(){})(i,v)}`;
  return edits.finish(`${HIT}(${MARK.loadEnds});${find}`);
}
