import { readFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../model/lists.ts";
import { parseMutable } from "../plan/mutable-file.ts";
import { functionKey } from "../plan/test-files.ts";

/** The targets that name no function of the source, so that a stale list is refused and not silently shortened. */
export async function findMissingTargets(
  root: string,
  targets: { file: string; name: string }[],
  sources: string[],
): Promise<string[]> {
  const known = new Set(sources);
  const missing: string[] = [];
  for (const [path, own] of groupBy(targets, ({ file }) => file)) {
    const parsing = known.has(path) ? parseMutable(path, readFileSync(join(root, path), "utf8")) : undefined;
    const names = new Set((await parsing?.catch(() => undefined))?.functions.map(({ name }) => name));
    missing.push(...own.filter(({ name }) => !names.has(name)).map(({ name }) => functionKey(path, name)));
  }
  return missing;
}
