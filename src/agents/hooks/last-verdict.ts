// The last verdict on a project, with the state of the tree that it was about.

import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { dirname, join, posix, relative, resolve } from "node:path";
import type { Verdict } from "../../model/words.ts";
import { tryGit } from "../../system/git.ts";
import { foldersUpFrom } from "../../system/paths.ts";

export const VERDICT_FILE = "proofline-verdict.json";
const LARGEST_HASHED = 1 << 24;

export interface LastVerdict {
  verdict: Verdict;
  /** Folders that a run writes to, relative to the root. */
  outputs: string[];
  /** Git's id for the content of each file, by path. Committing changes none. */
  tree: Record<string, string>;
  /** The size and time of change of each file and folder, and a folder's names. They mostly spare asking git. */
  stamps: [path: string, size: number, changed: number, names?: string | null][];
}

function gitOf(root: string): { top: string; folder: string } | undefined {
  for (const top of foldersUpFrom(root)) {
    const folder = join(top, ".git");
    const found = statSync(folder, { throwIfNoEntry: false });
    if (found?.isDirectory()) return { top, folder };
    if (found) return { top, folder: resolve(top, readFileSync(folder, "utf8").replace("gitdir:", "").trim()) };
  }
  return undefined;
}

/** In git's own folder where there is one, so that it is never committed and `--out` does not matter. */
export function verdictPath(root: string): string {
  const git = gitOf(root);
  if (!git) return join(root, "reports/proofline", VERDICT_FILE);
  return join(git.folder, "proofline", relative(git.top, root), VERDICT_FILE);
}

export function readVerdict(root: string): LastVerdict | undefined {
  try {
    const last = JSON.parse(readFileSync(verdictPath(root), "utf8")) as LastVerdict;
    return last.verdict && last.tree && Array.isArray(last.stamps) && Array.isArray(last.outputs) ? last : undefined;
  } catch {
    return undefined;
  }
}

function contentId(path: string): string | undefined {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found) return undefined;
  if (!found.isSymbolicLink() && (!found.isFile() || found.size > LARGEST_HASHED))
    return `${found.size} ${found.mtimeMs}`;
  const content = found.isFile() ? readFileSync(path) : Buffer.from(readlinkSync(path));
  // Loaded only now: most calls of a hook never get here, and it is a tenth of their time.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

/** Paths, each with its id where git's index already knows it. */
function listedByGit(root: string): Map<string, string | undefined> | undefined {
  if (!gitOf(root)) return undefined;
  const kinds = ["--stage", "--modified", "--others", "--exclude-standard", "-x", "node_modules"];
  const stdout = tryGit(root, ["ls-files", "-z", "-t", ...kinds]);
  if (!stdout) return undefined;
  const listed = new Map<string, string | undefined>();
  for (const entry of stdout.split("\0").filter(Boolean)) {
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

function isOutput(path: string, outputs: readonly string[]): boolean {
  return [...outputs, "reports/proofline", ".claude", ".git"].some((folder) => `${path}/`.startsWith(`${folder}/`));
}

function treeOf(root: string, outputs: readonly string[]): LastVerdict["tree"] {
  const tree: LastVerdict["tree"] = Object.create(null);
  for (const [path, known] of listedByGit(root) ?? pathsUnder(root).map((path) => [path, undefined] as const)) {
    const id = isOutput(path, outputs) ? undefined : (known ?? contentId(join(root, path)));
    if (id) tree[path] = id;
  }
  return tree;
}

/** Empty for a folder that this user may not read, such as a container's data. Git sees nothing in it either. */
function entriesIn(root: string, folder: string, outputs: readonly string[]): Dirent[] {
  try {
    const entries = readdirSync(join(root, folder), { withFileTypes: true });
    return entries.filter(({ name }) => name !== "node_modules" && !isOutput(posix.join(folder, name), outputs));
  } catch {
    return [];
  }
}

/** Undefined for a folder so large that asking git costs less than keeping its names. */
function namesIn(root: string, folder: string, outputs: readonly string[]): string | undefined {
  const entries = entriesIn(root, folder, outputs);
  return entries.length > 1000 ? undefined : entries.map(({ name }) => name).join("/");
}

export function stateOf(root: string, outputs: string[]): Omit<LastVerdict, "verdict"> {
  const tree = treeOf(root, outputs);
  const folders = new Set(Object.keys(tree).flatMap((path) => foldersUpFrom(dirname(path))));
  // With the folders that hold no file yet, where a new one would change no other stamp.
  const inside = (folder: string): string[] => {
    const entries = entriesIn(root, folder, outputs);
    if (!folders.has(folder) && entries.some((entry) => !entry.isDirectory())) return [];
    const inner = entries.flatMap((entry) => (entry.isDirectory() ? posix.join(folder, entry.name) : []));
    return inner.flatMap((each) => (folders.has(each) ? [] : [each, ...inside(each)]));
  };
  const beside = [...folders].flatMap(inside);
  const paths = [...new Set([...Object.keys(tree), ...folders, ...beside])].filter((path) => !isOutput(path, outputs));
  const stamps = paths.map((path): LastVerdict["stamps"][number] => {
    const { size, ctimeMs } = lstatSync(join(root, path));
    return Object.hasOwn(tree, path)
      ? [path, size, ctimeMs]
      : [path, size, ctimeMs, namesIn(root, path, outputs) ?? null];
  });
  return { outputs, tree, stamps };
}

/** Git's id may be that of the file after a filter or a change of line endings, and so differ from ours of the same bytes. */
function mayBeConverted(root: string, path: string): boolean {
  if (readFileSync(join(root, path)).includes("\r")) return true;
  const folders = foldersUpFrom(dirname(join(root, path)));
  return folders.some((folder) => existsSync(join(folder, ".gitattributes")));
}

/** A file that was added, changed or removed since the verdict, if there is one. */
export function changedSince(root: string, last: LastVerdict): string | undefined {
  let unsure = false;
  const options = { throwIfNoEntry: false };
  const changed = last.stamps.find((stamp) => {
    const found = lstatSync(`${root}/${stamp[0]}`, options);
    if (found?.ctimeMs === stamp[2] && found.size === stamp[1]) return false;
    const [path, size, , names] = stamp;
    if (!Object.hasOwn(last.tree, path)) {
      // Only git knows whether a new name is ignored.
      unsure ||= typeof names !== "string" || !found?.isDirectory() || namesIn(root, path, last.outputs) !== names;
      return false;
    }
    if (found?.size !== size) return true;
    if (contentId(join(root, path)) === last.tree[path]) return false;
    if (found.isFile() && size <= LARGEST_HASHED && !mayBeConverted(root, path)) return true;
    unsure = true;
    return false;
  });
  if (changed || !unsure) return changed?.[0];
  const tree = treeOf(root, last.outputs);
  return [...Object.keys(tree), ...Object.keys(last.tree)].find((path) => tree[path] !== last.tree[path]);
}
