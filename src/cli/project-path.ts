import { existsSync, realpathSync } from "node:fs";
import { resolve, win32 } from "node:path";
import { relativePath, slashed } from "../system/paths.ts";

/** A typed path as the report spells it. It may be from the root, from the current folder, or absolute. */
export function projectPath(root: string, typed: string): string {
  const given = slashed(typed, win32);
  const spell = (path: string): string => relativePath(root, path);
  const found = [resolve(root, given), resolve(given)].filter((path) => existsSync(path));
  const inside = found
    .flatMap((path) => [path, realpathSync.native(path)])
    .map(spell)
    .find((path) => !path.startsWith("../"));
  return inside ?? spell(resolve(root, given));
}
