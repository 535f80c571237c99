// Finds the source files behind a compiled or built text, and ties each to it.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import type { TraceMap } from "@jridgewell/trace-mapping";
import { hashText } from "../../model/hash.ts";
import { type Parsed, parseJavaScript } from "../../source/javascript/parse.ts";
import { pointsOf } from "../../source/javascript/points.ts";
import type { Points } from "../../source/javascript/sites.ts";
import type { ProductPlan } from "./plans.ts";
import type { TiedSource } from "./product-plan.ts";
import { mappingsOf } from "./source-maps.ts";
import { type Mapping, tieByMap, tieByShape } from "./tie.ts";

/** Compilers spell a source's path in many ways, and some give none. Its text is the surest sign, and then its name. */
function indexOfSource({ path, text }: Parsed, { sources, sourcesContent }: TraceMap): number {
  const byText = sourcesContent?.indexOf(text) ?? -1;
  const name = posix.basename(path);
  const byName = sources.findIndex((each) => each?.replace(/\?.*/, "").split(/[\\/]/).at(-1) === name);
  return byText >= 0 ? byText : byName >= 0 || sources.length > 1 || sources[0] ? byName : 0;
}

const MAPPINGS_SAMPLED = 500;
const WORD = /[\w$]+/y;

function wordAt(text: string, offset: number): string | undefined {
  WORD.lastIndex = offset;
  return WORD.exec(text)?.[0];
}

/** A plugin that moves code and gives no map leaves the others' map wrong. Then few of its words meet their like. */
function isBelievable(mappings: Mapping[], source: string, compiled: string): boolean {
  const agrees = new Map<number, boolean>();
  const step = Math.ceil(mappings.length / MAPPINGS_SAMPLED);
  for (let at = 0; at < mappings.length; at += step) {
    const [from, to] = mappings[at] as Mapping;
    const word = wordAt(source, from);
    if (word) agrees.set(from, agrees.get(from) || word === wordAt(compiled, to));
  }
  return agrees.size > 0 && 3 * [...agrees.values()].filter(Boolean).length >= agrees.size;
}

/** For what the runner's compilers made of one file. */
export function tieCompiled(
  parsed: Parsed,
  code: string,
  compiled: Points,
  map: TraceMap | undefined,
): TiedSource | undefined {
  const points = pointsOf(parsed);
  const index = map ? indexOfSource(parsed, map) : -1;
  const mappings = map && index >= 0 ? mappingsOf(map, index, parsed.text, code) : [];
  // A file with no statement to count needs no map.
  const isBare = points.points.every(({ onLoad, form }) => onLoad || form === "markup");
  const isMapped = isBare || isBelievable(mappings, parsed.text, code);
  const ties = isMapped ? tieByMap(points, compiled, mappings) : tieByShape(points, compiled);
  return ties && { parsed, points, ties };
}

/**
 * A workspace package is often imported through its dist/, which runs as it is. `sourcePath` gives a file's path in the
 * inventory, if it is there.
 */
export function sourcesOfBuilt(
  built: Parsed,
  compiled: Points,
  map: TraceMap,
  sourcePath: (file: string) => string | undefined,
): { sources: TiedSource[]; unmeasured: NonNullable<ProductPlan["unmeasured"]> } {
  const found: ReturnType<typeof sourcesOfBuilt> = { sources: [], unmeasured: [] };
  map.resolvedSources.forEach((url, index) => {
    const file = url.startsWith("file:") ? fileURLToPath(url) : url;
    const path = sourcePath(file);
    if (!path) return;
    const text = readFileSync(file, "utf8");
    const builtFrom = map.sourcesContent?.[index];
    if (typeof builtFrom === "string" && hashText(builtFrom) !== hashText(text)) {
      const message = `The tests loaded ${built.path}, which was built from another version of it. Build, then run again.`;
      found.unmeasured.push({ path, message });
      return;
    }
    const parsed = parseJavaScript(path, text);
    const points = pointsOf(parsed);
    const ties = tieByMap(points, compiled, mappingsOf(map, index, text, built.text));
    found.sources.push({ parsed, points, ties });
  });
  return found;
}
