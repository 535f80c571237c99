// The last verdict on a project, with the state of the tree that it was about.

import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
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
    return last.verdict && last.tree && Array.isArray(last.outputs) ? last : undefined;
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
  const stdout = tryGit(root, ["ls-files", "-z", "-v", ...kinds]);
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

export function readTree(root: string, outputs: readonly string[]): LastVerdict["tree"] {
  const tree: LastVerdict["tree"] = Object.create(null);
  for (const [path, known] of listedByGit(root) ?? pathsUnder(root).map((path) => [path, undefined] as const)) {
    const id = isOutput(path, outputs) ? undefined : (known ?? contentId(join(root, path)));
    if (id) tree[path] = id;
  }
  return tree;
}

/** A file that was added, changed or removed since the verdict, if there is one. */
export function changedSince(root: string, last: LastVerdict): string | undefined {
  const tree = readTree(root, last.outputs);
  // Committing gives a file the id that it has after git's filters, which may change its line endings.
  const isSame = (path: string): boolean =>
    tree[path] === last.tree[path] || contentId(join(root, path)) === last.tree[path];
  return [...Object.keys(tree), ...Object.keys(last.tree)].find((path) => !isSame(path));
}
