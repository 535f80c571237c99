// A workspace package is often imported through its dist/. That code runs as it is, and its source map says which
// points of the source its probes stand for.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { FlattenMap, originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";
import { hashText } from "../../model/hash.ts";
import { outlineOf } from "../../source/javascript/outline.ts";
import { type Parsed, parseJavaScript } from "../../source/javascript/parse.ts";
import { type Point, type Points, pointsOf } from "../../source/javascript/points.ts";
import type { PointPlan, ProductPlan } from "./plans.ts";

const MAP_COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)\s*$/gm;

/** The map that a built file names, if it can be read. Its sources are file URLs. */
export function sourceMapOf(file: string, text: string): TraceMap | undefined {
  const url = [...text.matchAll(MAP_COMMENT)].at(-1)?.[1];
  if (!url) return undefined;
  try {
    if (url.startsWith("data:")) {
      return new FlattenMap(
        Buffer.from(url.slice(url.indexOf(",") + 1), "base64").toString(),
        pathToFileURL(file).href,
      );
    }
    const path = resolve(dirname(file), decodeURIComponent(url));
    return new FlattenMap(readFileSync(path, "utf8"), pathToFileURL(path).href);
  } catch {
    return undefined;
  }
}

interface Original {
  index: number;
  parsed: Parsed;
  points: Points;
  byLine: Map<number, Point[]>;
}

function originalOf(index: number, path: string, text: string): Original {
  const parsed = parseJavaScript(path, text);
  const points = pointsOf(parsed);
  const byLine = new Map<number, Point[]>();
  for (const point of points.points) {
    const line = parsed.lineOf(point.start);
    byLine.set(line, [...(byLine.get(line) ?? []), point]);
  }
  return { index, parsed, points, byLine };
}

/** The source's point on that line that is most like the built one. What runs on load never stands for a function. */
function match(point: Point, { parsed, byLine }: Original, line: number, column: number): Point | undefined {
  const distance = (each: Point): number =>
    Math.abs(parsed.columnOf(each.start) - column) +
    (each.form === point.form ? 0 : 0.5) +
    (each.branch < 0 === point.branch < 0 ? 0 : 0.25);
  return (byLine.get(line) ?? [])
    .filter((each) => each.function < 0 === point.function < 0 && (each.form === "else") === (point.form === "else"))
    .sort((a, b) => distance(a) - distance(b))[0];
}

/** `sourcePath` gives a file's path in the inventory, if it is there. Nothing comes back if none of the sources is. */
export function planBuilt(
  built: Parsed,
  { points }: Points,
  map: TraceMap,
  sourcePath: (file: string) => string | undefined,
): ProductPlan | undefined {
  const originals = new Map<string, Original>();
  const stale: string[] = [];
  for (const url of map.resolvedSources) {
    const file = url.startsWith("file:") ? fileURLToPath(url) : url;
    const path = sourcePath(file);
    if (!path || originals.has(url)) continue;
    const [text, builtFrom] = [readFileSync(file, "utf8"), sourceContentFor(map, url)];
    if (builtFrom !== null && hashText(builtFrom) !== hashText(text)) stale.push(path);
    else originals.set(url, originalOf(originals.size, path, text));
  }
  if (originals.size + stale.length === 0) return undefined;

  const planOf = (point: Point): PointPlan => {
    const at = originalPositionFor(map, { line: built.lineOf(point.start), column: built.columnOf(point.start) });
    const original = originals.get(at.source ?? "");
    const found = original && at.line !== null ? match(point, original, at.line, at.column) : undefined;
    return original && found
      ? [original.index, found.line, found.function, point.branch < 0 ? -1 : found.branch]
      : [0, 0, -1, -1];
  };
  return {
    kind: "product",
    files: [...originals.values()].map((each) => outlineOf(each.parsed, each.points)),
    points: points.map(planOf),
    ...(stale.length > 0 && { stale: { built: built.path, sources: stale } }),
  };
}
