import { existsSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";

/** A typed path as the report spells it. It may be from the root, from the current folder, or absolute. */
export function projectPath(root: string, typed: string): string {
  const given = typed.replaceAll("\\", "/");
  const spell = (path: string): string => relative(root, path).replaceAll(sep, "/");
  const found = [resolve(root, given), resolve(given)].filter((path) => existsSync(path));
  const inside = found
    .flatMap((path) => [path, realpathSync(path)])
    .map(spell)
    .find((path) => !path.startsWith("../"));
  return inside ?? spell(resolve(root, given));
}
