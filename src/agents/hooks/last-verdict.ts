// The last verdict on a project, with the state of the tree that it was about.

import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Verdict } from "../../model/words.ts";
import { spawnGit, startGit } from "../../system/git.ts";
import { foldersUpFrom } from "../../system/paths.ts";
import { readStamp } from "../../system/stamp.ts";

export const VERDICT_FILE = "proofline-verdict.json";
const LARGEST_HASHED = 1 << 24;

export interface LastVerdict {
  verdict: Verdict;
  /** Folders that a run writes to, relative to the root. */
  outputs: string[];
  /** Git's id for the content of each file, by path. Committing changes none. */
  tree: Record<string, string>;
  /**
   * The stamp of the copy of git's index that lies beside the verdict. With one, `tree` holds only the files that the
   * copy does not vouch for, and git finds any other change without a list of all files passing through Node.
   */
  index?: string;
  /** The stamps of files in `tree`. While one holds, the file need not be hashed. */
  stamps?: Record<string, string>;
  /** The test files that passed, and those that failed or were left out, where the verdict does not say that all did. */
  passed?: string[];
  others?: string[];
}

/** A PASS of chosen test files is kept apart, so that it does not push out that of the whole suite. So is any other. */
export const SCOPES = ["suite", "files", "other"] as const;
export type Scope = (typeof SCOPES)[number];

export function gitOf(root: string): { top: string; folder: string } | undefined {
  for (const top of foldersUpFrom(root)) {
    const folder = join(top, ".git");
    const found = statSync(folder, { throwIfNoEntry: false });
    if (found?.isDirectory()) return { top, folder };
    if (found) return { top, folder: resolve(top, readFileSync(folder, "utf8").replace("gitdir:", "").trim()) };
  }
  return undefined;
}

/** In git's own folder where there is one, so that it is never committed and `--out` does not matter. */
export function verdictPath(root: string, scope: Scope = "suite"): string {
  const git = gitOf(root);
  const folder = git ? join(git.folder, "proofline", relative(git.top, root)) : join(root, "reports/proofline");
  return join(folder, scope === "suite" ? VERDICT_FILE : `${VERDICT_FILE}.${scope}`);
}

export const indexPath = (root: string, scope: Scope): string => `${verdictPath(root, scope)}.index`;

export function readVerdict(root: string, scope: Scope = "suite"): LastVerdict | undefined {
  try {
    const last = JSON.parse(readFileSync(verdictPath(root, scope), "utf8")) as LastVerdict;
    // Two runs that end together may leave the verdict of one and the index of the other.
    if (last.index !== undefined && last.index !== readStamp(indexPath(root, scope))) return undefined;
    return last.verdict && last.tree && Array.isArray(last.outputs) ? last : undefined;
  } catch {
    return undefined;
  }
}

export function contentId(path: string): string | undefined {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found) return undefined;
  if (!found.isSymbolicLink() && (!found.isFile() || found.size > LARGEST_HASHED))
    return `${found.size} ${found.mtimeMs}`;
  const content = found.isFile() ? readFileSync(path) : Buffer.from(readlinkSync(path));
  // Loaded only now: most calls of a hook never get here, and it is a tenth of their time.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

const LIST_CHANGED = ["ls-files", "-z", "--modified", "--others", "--exclude-standard", "-x", "node_modules"];
const entriesIn = (output: Buffer): string[] => output.toString().split("\0").filter(Boolean);

/** Paths, each with its id where git's index already knows it. */
export function listedByGit(root: string, index?: string): Map<string, string | undefined> | undefined {
  const ended = gitOf(root) && spawnGit(root, [...LIST_CHANGED, "-v", "--stage"], { index });
  const entries = ended?.status === 0 ? entriesIn(ended.stdout) : [];
  if (entries.length === 0) return undefined;
  const listed = new Map<string, string | undefined>();
  for (const entry of entries) {
    if (entry.startsWith("?")) listed.set(entry.slice(2), undefined);
    else listed.set(entry.slice(entry.indexOf("\t") + 1), entry.startsWith("H") ? entry.split(" ")[2] : undefined);
  }
  return listed;
}

function pathsUnder(root: string, folder = ""): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === "node_modules" || entry.name === ".git") return [];
    return entry.isDirectory() ? pathsUnder(root, `${folder}${entry.name}/`) : folder + entry.name;
  });
}

export function isOutput(path: string, outputs: readonly string[]): boolean {
  return [...outputs, "reports/proofline", ".claude", ".git"].some((folder) => `${path}/`.startsWith(`${folder}/`));
}

export function readTree(root: string, outputs: readonly string[]): LastVerdict["tree"] {
  const tree: LastVerdict["tree"] = Object.create(null);
  for (const [path, known] of listedByGit(root) ?? pathsUnder(root).map((path) => [path, undefined] as const)) {
    const id = isOutput(path, outputs) ? undefined : (known ?? contentId(join(root, path)));
    if (id) tree[path] = id;
  }
  return tree;
}

/** A file that was added, changed or removed since the verdict, if there is one. */
export async function changedSince(
  root: string,
  last: LastVerdict,
  scope: Scope = "suite",
): Promise<string | undefined> {
  if (last.index !== undefined) {
    const listing = startGit(root, LIST_CHANGED, indexPath(root, scope));
    const isAsItWas = (path: string): boolean =>
      readStamp(join(root, path)) === last.stamps?.[path] || (contentId(join(root, path)) ?? "") === last.tree[path];
    const edited = Object.keys(last.tree).find((path) => !isAsItWas(path));
    const listed = await listing;
    if (!listed) return "git's index";
    return entriesIn(listed).find((path) => !Object.hasOwn(last.tree, path) && !isOutput(path, last.outputs)) ?? edited;
  }
  const tree = readTree(root, last.outputs);
  // Committing gives a file the id that it has after git's filters, which may change its line endings.
  const isSame = (path: string): boolean =>
    tree[path] === last.tree[path] || contentId(join(root, path)) === last.tree[path];
  return [...Object.keys(tree), ...Object.keys(last.tree)].find((path) => !isSame(path));
}
