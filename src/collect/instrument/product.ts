import type { Parsed } from "../../source/javascript/parse.ts";
import type { BodySite, Point, Points } from "../../source/javascript/sites.ts";
import { type FunctionNode, isFunction, startOf, walk } from "../../source/javascript/walk.ts";
import { ADDED, FIRST_POINT, HIT, MARK, PROBE_GLOBAL } from "../probe/protocol.ts";
import { Edits, firstStatement, type Instrumented } from "./edits.ts";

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

function traceCall(edits: Edits, node: FunctionNode, callee: number): void {
  if (!node.body || callsSuper(node)) return;
  const enter = `{const ${HIT}c=${HIT}(${MARK.enter},${callee});try`;
  const leave = `finally{${HIT}(${MARK.leave},${HIT}c)}}`;
  if (node.body.type === "BlockStatement") edits.around(node.body, enter, leave);
  else edits.around(node.body, `${enter}{return(`, `)}${leave}`);
}

export interface Placing {
  key: string;
  /** The source files that it stands for. */
  paths: string[];
  /** Loading it does more than define things. */
  effects: boolean;
  /** The points that get a probe, each with its number. */
  probes: Map<Point, number>;
  /** The functions whose calls are traced: twice the index of the source's function, plus one for a closure in it. */
  callees: Map<BodySite, number>;
}

/** Puts the probes into a text. */
export function instrumentProduct({ text, program }: Parsed, { sites }: Points, placing: Placing): Instrumented {
  const { key, paths, effects, probes, callees } = placing;
  const edits = new Edits(text);
  const first = firstStatement(program);
  if (first) edits.before(startOf(first), `${HIT}(${MARK.loadBegins});`);

  for (const site of sites) {
    if (site.form === "body") {
      if (callees.has(site)) traceCall(edits, site.node, callees.get(site) as number);
    } else if (site.form === "braces") {
      // Always, or an `else` of ours could join an inner `if`.
      edits.around(site, `${ADDED}{`, `${ADDED}}`);
    } else if (probes.has(site)) {
      const probe = `${HIT}(${FIRST_POINT + (probes.get(site) as number)}${site.repeats ? ",1" : ""})`;
      if (site.form === "expression") edits.around(site, `(${probe},`, `${ADDED})`);
      else if (site.form === "else") edits.after(site.end, `else{${probe}}`);
      // With no statement to stand before, it may follow a directive or a statement that has no semicolon.
      else edits.before(site.start, `${site.entry && !site.node ? `${ADDED};` : ""}${probe};`);
    }
  }

  const module = JSON.stringify([key, paths, probes.size, effects]).slice(1, -1);
  // By its bare name, as a module may have a `globalThis` of its own. The first call replaces the function.
  const probe = `typeof ${PROBE_GLOBAL}=="object"?${PROBE_GLOBAL}.product(${module}):function(){}`;
  return edits.finish(`${HIT}(${MARK.loadEnds});function ${HIT}(i,v){return(${HIT}=${probe})(i,v)}`);
}
