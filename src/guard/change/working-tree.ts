import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isByProduct } from "../../model/by-product.ts";
import { changedFiles } from "../../system/git.ts";
import { relativePath } from "../../system/paths.ts";
import { stampFile } from "../../system/uncommitted.ts";
import { replaceFiles } from "../checkout/working-files.ts";
import { type Commit, treeOf } from "./commit-tree.ts";

/** The files that differ from the merge base with `ref`, but for `ours` and what tools leave behind. */
export function listChanged(root: string, ref: string, ours: readonly string[]): string[] {
  const places = ours.map((path) => `${relativePath(root, path)}/`);
  const isOurs = (path: string): boolean => places.some((place) => `${path}/`.startsWith(place));
  return changedFiles(root, ref).filter((path) => !isOurs(path) && !isByProduct(path));
}

/** The working tree as a commit would hold it, untracked files included. `changed` are those that differ from `fork`. */
export function readWorkingTree(root: string, fork: Commit, changed: readonly string[]): Commit {
  const ids = new Map(fork.ids);
  const own = new Set(changed);
  for (const path of changed) {
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (stats && !stats.isDirectory()) ids.set(path, `edited ${stampFile(root, path)}`);
    else ids.delete(path);
  }
  function readOwn(path: string): Buffer | undefined {
    try {
      return readFileSync(join(root, path));
    } catch {
      return undefined;
    }
  }
  return treeOf("in the working tree", ids, {
    bytes(paths) {
      // The rest come from git, so that a filter on checkout, such as for line endings, does not read as an edit.
      const kept = fork.bytes(paths);
      return paths.map((path, at) => (own.has(path) ? readOwn(path) : kept[at]));
    },
    copyTo: (paths, folder) => replaceFiles(root, paths, folder),
  });
}
