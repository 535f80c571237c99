// Which source files a script that V8 ran holds, and where in it their tokens are.

import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { decodedMappings, FlattenMap, type SectionedSourceMapInput, type TraceMap } from "@jridgewell/trace-mapping";
import { countBelow } from "../../model/lists.ts";
import { relativePath } from "../../system/paths.ts";
import { mapLinesOf, readNamedMap } from "../instrument/source-maps.ts";
import { whyStale } from "../instrument/stale-build.ts";
import type { Inventory } from "../inventory.ts";
import { keptTextPath } from "./kept-texts.ts";
import type { Locate } from "./point-counts.ts";

/** Node keeps the map of each script that names one, and of the script's text only the length of each line. */
export interface CachedMap {
  data?: SectionedSourceMapInput | null;
  lineLengths?: number[];
}

export type Share = { path: string; locate: Locate } | { path: string; fault: string; isStale?: true };

interface Compiled {
  map: TraceMap;
  /** Where each line of the script begins. */
  lines: number[];
  length: number;
  /** Not known of a script that only Node's own cache tells of. */
  text?: string;
}

/** What is known of the texts that a process ran. */
export interface Recorded {
  maps: Record<string, CachedMap>;
  /** The folder that `keepTexts` filled, if it was preloaded. */
  texts?: string;
}

const REWRITTEN =
  "A loader rewrote it and gave no source map, so what ran in it is not known. Turn the loader's source maps on, or add the file to sources.exclude.";
/** The function that a runner puts around a module. It opens on the first line, and the module's map leaves it out. */
const WRAPPER = /^(?:'use strict';async |\(\{"[^"]*":function)\([^)]*\)(?:=>\{)?\{/;

/** How far V8's offsets are behind the text's, or nothing if it ran another text. */
function shiftOf(url: string, text: string, length: number): number | undefined {
  const added = length - text.length;
  const bom = text.startsWith("\uFEFF") ? 1 : 0;
  if (added === 0) return 0;
  if (added === -bom) return bom;
  // Stripping types keeps every offset, and appends a comment with the file's path or URL.
  const isNamed = added > fileURLToPath(url).length && added < url.length + 20;
  return /\.[cm]?ts$/.test(url) && isNamed ? bom : undefined;
}

function fromCache(url: string, { data, lineLengths }: CachedMap = {}): Compiled | undefined {
  if (!data || !lineLengths) return undefined;
  const lines = [0];
  for (const length of lineLengths) lines.push((lines.at(-1) as number) + length + 1);
  return { map: new FlattenMap(data, url), lines, length: (lines.at(-1) as number) - 1 };
}

function withMap(file: string, text: string | undefined): Compiled | undefined {
  const map = text === undefined ? undefined : readNamedMap(file, text);
  if (text === undefined || !map) return undefined;
  return { map, lines: mapLinesOf(text).with(0, WRAPPER.exec(text)?.[0].length ?? 0), length: text.length, text };
}

const readIfThere = (path: string | undefined): string | undefined =>
  path && existsSync(path) ? readFileSync(path, "utf8") : undefined;

/** The first account of the script that fits its length, or else any. A map that is damaged is as good as none. */
function readCompiled(
  url: string,
  length: number,
  maps: Recorded["maps"],
  kept: string | undefined,
): Compiled | undefined {
  try {
    const file = fileURLToPath(url);
    const known = withMap(file, kept ?? readIfThere(file));
    return known?.length === length ? known : (fromCache(url, maps[url] ?? maps[pathToFileURL(file).href]) ?? known);
  } catch {
    return undefined;
  }
}

function locatorFor({ map, lines, text: script }: Compiled, source: number, text: string): Locate {
  const sourceLines = mapLinesOf(text);
  // Compilers drop a BOM before they count columns.
  if (text.startsWith("\uFEFF")) sourceLines[0] = 1;
  const places = new Map<number, number>();
  let previous: number | undefined;
  decodedMappings(map).forEach((segments, line) => {
    for (const [column, index, sourceLine = 0, sourceColumn = 0] of segments) {
      const from = index === source ? sourceLines[sourceLine] : undefined;
      const token = from === undefined ? undefined : from + sourceColumn;
      // tsc also maps the end of a token, which is the start of the next where no space is between them.
      const isTruer = token === previous && column > 0;
      if (token !== undefined && (isTruer || !places.has(token))) places.set(token, (lines[line] ?? 0) + column);
      previous = token;
    }
  });
  const tokens = [...places.keys()].sort((a, b) => a - b);
  return (start, end) => {
    const token = tokens[countBelow(tokens, start)];
    let place = token !== undefined && token < end ? places.get(token) : undefined;
    // esbuild maps a statement from the start of its indentation, which is outside V8's range for it.
    while (place !== undefined && script?.[place] === " ") place++;
    return place;
  };
}

/** `length` is that of the text that V8 ran. */
export function readShares(
  name: string,
  length: number,
  { maps, texts }: Recorded,
  { root, sources }: Pick<Inventory, "root" | "sources">,
): Share[] {
  const pathOf = (url: string): string => (url.startsWith("file:") ? relativePath(root, fileURLToPath(url)) : "");
  const own = pathOf(name);
  if (own === "" || `/${own}`.includes("/node_modules/")) return [];
  const kept = readIfThere(texts && keptTextPath(texts, fileURLToPath(name), length));
  const compiled = readCompiled(name, length, maps, kept);
  const mapped = (compiled?.map.resolvedSources ?? []).flatMap((url, index): Share | [] => {
    const path = pathOf(url);
    const text = sources.get(path);
    if (!compiled || text === undefined) return [];
    if (compiled.length !== length) return { path, fault: REWRITTEN };
    const built = { file: fileURLToPath(name), path: own, text: compiled.text ?? "" };
    const fault = whyStale(built, compiled.map, index, { file: fileURLToPath(url), path, text });
    if (!fault) return { path, locate: locatorFor(compiled, index, text) };
    // A loader made its map just now, and only from what another loader gave it.
    return { path, fault, ...(path !== own && { isStale: true }) };
  });

  const text = sources.get(own);
  if (text === undefined || mapped.some(({ path }) => path === own)) return mapped;
  // A loader may only have put text of its own around the file's.
  const shift = kept?.includes(text) ? -kept.indexOf(text) : shiftOf(name, text, length);
  if (shift === undefined) return [...mapped, { path: own, fault: REWRITTEN }];
  return [...mapped, { path: own, locate: (start, end) => (start < end ? start - shift : undefined) }];
}
