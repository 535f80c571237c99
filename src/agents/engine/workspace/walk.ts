import { readdirSync, type Stats } from "node:fs";
import { statsAt } from "../../../system/stamp.ts";

/** Visits all below `folder`, and follows no link. Paths have `/`. A folder is entered where `visit` gives true. */
export function walk(folder: string, visit: (path: string, stats: Stats) => boolean, prefix = ""): void {
  let names: string[];
  try {
    names = readdirSync(`${folder}/${prefix}`);
  } catch {
    // It went meanwhile or was closed to us, so its files count as removed.
    return;
  }
  for (const name of names) {
    const stats = statsAt(`${folder}/${prefix}${name}`);
    if (stats && visit(prefix + name, stats) && stats.isDirectory()) walk(folder, visit, `${prefix}${name}/`);
  }
}
