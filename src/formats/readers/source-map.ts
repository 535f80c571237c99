import { posix } from "node:path";
import { z } from "zod";
import { isAbsolute, isUrl, plainPath } from "../paths/plain.ts";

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
