// Finds the source files behind a compiled or built text, and ties each to it.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import type { TraceMap } from "@jridgewell/trace-mapping";
import { type Parsed, parseJavaScript } from "../../source/javascript/parse.ts";
import { pointsOf } from "../../source/javascript/points.ts";
import type { Point, Points } from "../../source/javascript/sites.ts";
import { isBelievable, mappingsOf } from "./mappings.ts";
import type { ProductPlan } from "./plans.ts";
import { whyStale } from "./stale-build.ts";
import type { TiedSource } from "./tie.ts";
import { tieByMap, tieByShape } from "./tie.ts";

/** Compilers spell a source's path in many ways, and some give none. Its text is the surest sign, and then its name. */
function indexOfSource({ path, text }: Parsed, { sources, sourcesContent }: TraceMap): number {
  const byText = sourcesContent?.indexOf(text) ?? -1;
  const name = posix.basename(path);
  const byName = sources.findIndex((each) => each?.replace(/\?.*/, "").split(/[\\/]/).at(-1) === name);
  return byText >= 0 ? byText : byName >= 0 || sources.length > 1 || sources[0] ? byName : 0;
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
  builtFile: string,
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
    const message = whyStale({ ...built, file: builtFile }, map, index, { file, path, text });
    if (message) {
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

/** Whether a function is lost, or was made a state machine, in which not every jump and branch can be found. */
export function isRough({ points, ties }: TiedSource, compiled: Points): boolean {
  const casesIn = (each: Points): number => each.points.filter(({ entry }) => entry === "case").length;
  const isLost = (point: Point): boolean =>
    point.entry === "function" && point.function >= 0 && !ties.points.has(point);
  return casesIn(compiled) > casesIn(points) || points.points.some(isLost);
}
