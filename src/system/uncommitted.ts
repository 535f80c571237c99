// How a working tree differs from its commit, so that a later edit can be told from one that a run already saw.
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { tryGit } from "./git.ts";

/** More than this is a folder of output that git was not told to ignore. */
const MOST_FILES = 1000;
const LARGEST_HASHED = 16 * 1024 * 1024;

/** Identifies a version of any file. Null where there is none. */
export function stampFile(root: string, path: string): string | null {
  try {
    const { size, mtimeMs } = statSync(join(root, path));
    if (size > LARGEST_HASHED) return `${size} ${mtimeMs}`;
    return createHash("sha256")
      .update(readFileSync(join(root, path)))
      .digest("hex")
      .slice(0, 32);
  } catch {
    return null;
  }
}

/** Tracked or not. Undefined where git does not know the commit. */
export function listChangedSince(root: string, commit: string): string[] | undefined {
  const tracked = tryGit(root, [
    "diff",
    "--relative",
    "--name-only",
    "--no-renames",
    "-z",
    "--end-of-options",
    commit,
    "--",
  ]);
  if (tracked === undefined) return undefined;
  const untracked = tryGit(root, ["ls-files", "--others", "--exclude-standard", "--exclude=node_modules", "-z"]);
  return `${tracked}\0${untracked ?? ""}`.split("\0").filter(Boolean);
}

/** The stamp of each file that differs from the commit. */
export function stampUncommitted(root: string, commit: string): Record<string, string | null> | undefined {
  const paths = listChangedSince(root, commit)?.filter((path) => !/(^|\/)reports\/proofline\//.test(path));
  if (!paths || paths.length > MOST_FILES) return undefined;
  return Object.fromEntries(paths.sort().map((path) => [path, stampFile(root, path)]));
}
