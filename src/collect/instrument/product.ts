import type { Node } from "oxc-parser";
import type { Parsed } from "../../source/javascript/parse.ts";
import type { Point, Points } from "../../source/javascript/sites.ts";
import { startOf } from "../../source/javascript/walk.ts";
import { ADDED, FIRST_POINT, HIT, MARK, PROBE_GLOBAL } from "../probe/protocol.ts";
import { Edits, firstStatement, type Instrumented } from "./edits.ts";
import { goesBefore, type TracedFunction, traceTail, traceWraps } from "./trace-wraps.ts";

export interface Placing {
  key: string;
  /** The source files that it stands for. */
  paths: string[];
  /** Loading it does more than define things. */
  effects: boolean;
  /** The points that get a probe, each with its number. */
  probes: Map<Point, number>;
  /** The functions whose calls are traced. Absent without `--trace`. */
  traced?: Map<Node, TracedFunction>;
}

/** Puts the probes into a text. */
export function instrumentProduct(parsed: Parsed, { sites }: Points, placing: Placing): Instrumented {
  const { key, paths, effects, probes, traced } = placing;
  const { text, program } = parsed;
  const edits = new Edits(text);
  const first = firstStatement(program);
  if (first) edits.before(startOf(first), `${HIT}(${MARK.loadBegins});`);
  const wraps = traced ? traceWraps(parsed, traced).reverse() : [];

  for (const site of sites) {
    if (site.form === "body") continue;
    for (let wrap = wraps.at(-1); wrap && goesBefore(wrap, site); wrap = wraps.at(-1)) {
      edits.around(wrap, wrap.open, wrap.close);
      wraps.pop();
    }
    if (site.form === "braces") {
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
  for (const wrap of wraps.reverse()) edits.around(wrap, wrap.open, wrap.close);

  const module = JSON.stringify([key, paths, probes.size, effects]).slice(1, -1);
  // By its bare name, as a module may have a `globalThis` of its own. The first call replaces the function.
  const probe = `typeof ${PROBE_GLOBAL}=="object"?${PROBE_GLOBAL}.product(${module}):function(){}`;
  return edits.finish(
    `${HIT}(${MARK.loadEnds});function ${HIT}(i,v){return(${HIT}=${probe})(i,v)}${traced ? traceTail(key) : ""}`,
  );
}
