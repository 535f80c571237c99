import { posix } from "node:path";
import { z } from "zod";
import { isAbsolute, isUrl, plainPath } from "../paths/plain.ts";
import type { IstanbulFile } from "./istanbul.ts";

export const sourceMapSchema = z.object({
  sourceRoot: z.string().nullish(),
  sources: z.array(z.string().nullable()),
  sourcesContent: z.array(z.string().nullable()).nullish(),
  mappings: z.string(),
});
export type SourceMap = z.infer<typeof sourceMapSchema>;

/** The paths of a map's sources, given the path of the map or of the script that holds it. */
export function sourcePathsOf({ sources, sourceRoot }: SourceMap, from: string): string[] {
  return sources.map((source) => {
    const isWhole = (path: string): boolean => isUrl(path) || isAbsolute(plainPath(path));
    const written = !sourceRoot || isWhole(source ?? "") ? (source ?? "") : `${sourceRoot}/${source}`;
    return isWhole(written) ? plainPath(written) : posix.join(posix.dirname(plainPath(from)), plainPath(written));
  });
}

/** The map with numbers for its sources' names, which no library then resolves or tries to open. */
export function numbered({ sources, mappings }: SourceMap) {
  return { version: 3 as const, names: [], mappings, sources: sources.map((_, index) => `/${index}`) };
}

type Range = IstanbulFile["statementMap"][string];

/** Raw nyc and `__coverage__` data has the places of compiled code. This moves them to the sources, by path. */
export async function throughSourceMap(path: string, file: IstanbulFile): Promise<Map<string, IstanbulFile>> {
  const { TraceMap, originalPositionFor, LEAST_UPPER_BOUND } = await import("@jridgewell/trace-mapping");
  const map = file.inputSourceMap as SourceMap;
  const [trace, paths] = [new TraceMap(numbered(map)), sourcePathsOf(map, path)];
  const files = new Map<string, IstanbulFile>();

  function original({ line, column }: Range["start"]) {
    if (!line || line < 1) return undefined;
    const place = { line, column: Math.max(column ?? 0, 0) };
    const found = originalPositionFor(trace, place);
    return found.source ? found : originalPositionFor(trace, { ...place, bias: LEAST_UPPER_BOUND });
  }
  function move(range: Range | undefined): { into: IstanbulFile; loc: Range } | undefined {
    const [start, end] = [range && original(range.start), range?.end && original(range.end)];
    const source = start?.source && paths[Number(start.source.slice(1))];
    if (!source) return undefined;
    const into = files.get(source) ?? { statementMap: {}, s: file.s, fnMap: {}, f: file.f, branchMap: {}, b: file.b };
    files.set(source, into);
    return { into, loc: { start, end: end?.source === start.source ? end : undefined } };
  }

  for (const [id, range] of Object.entries(file.statementMap)) {
    const moved = move(range);
    if (moved) moved.into.statementMap[id] = moved.loc;
  }
  for (const [id, { name, decl, loc }] of Object.entries(file.fnMap)) {
    const moved = move(loc && { start: (decl ?? loc).start, end: loc.end });
    if (moved) moved.into.fnMap[id] = { name, loc: moved.loc };
  }
  for (const [id, { loc, locations }] of Object.entries(file.branchMap)) {
    const moved = move(loc ?? locations[0]);
    if (moved) moved.into.branchMap[id] = { loc: moved.loc, locations: [] };
  }
  return files;
}
