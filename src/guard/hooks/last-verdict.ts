// The last verdict on a project, with the state of the tree that it was about.
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Verdict } from "../../model/words.ts";

export const VERDICT_FILE = "proofline-verdict.json";

export interface LastVerdict {
  verdict: Verdict;
  /** Folders that a run writes to, relative to the root. */
  outputs: string[];
  /** Git's id for the content of each file, by path. Committing changes none. */
  tree: Record<string, string>;
  /** For the files that git's index did not know: their size and times, which spare hashing them again. */
  stamps?: Record<string, string>;
}

type Tree = Pick<LastVerdict, "tree" | "stamps">;

export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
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

function contentId(path: string, found: Stats): string {
  if (!found.isSymbolicLink() && (!found.isFile() || found.size > 1 << 24)) return `${found.size} ${found.mtimeMs}`;
  const content = found.isFile() ? readFileSync(path) : Buffer.from(readlinkSync(path));
  // Loaded only now: most calls of a hook never get here, and it is a tenth of their time.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

/** Paths, each with its id where git's index already knows it. */
function listedByGit(root: string): Map<string, string | undefined> | undefined {
  if (!gitOf(root)) return undefined;
  const args = [
    "ls-files",
    "-z",
    "-t",
    "--stage",
    "--modified",
    "--others",
    "--exclude-standard",
    "-x",
    "node_modules",
  ];
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stdout } = spawnSync("git", args, { cwd: root, encoding: "utf8", maxBuffer: 1 << 30 });
  if (status !== 0 || stdout === "") return undefined;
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

export function treeOf(root: string, outputs: readonly string[], earlier?: Tree): Tree {
  const skipped = [...outputs, "reports/proofline", ".claude"].map((folder) => `${folder}/`);
  const tree: Record<string, string> = Object.create(null);
  const stamps: Record<string, string> = {};
  const listed = listedByGit(root) ?? new Map(pathsUnder(root).map((path) => [path, undefined]));
  listed.forEach((known, path) => {
    if (skipped.some((folder) => path.startsWith(folder))) return;
    if (known) tree[path] = known;
    const found = known ? undefined : lstatSync(join(root, path), { throwIfNoEntry: false });
    if (!found) return;
    stamps[path] = `${found.size} ${found.mtimeMs} ${found.ctimeMs}`;
    tree[path] =
      (earlier?.stamps?.[path] === stamps[path] && earlier?.tree[path]) || contentId(join(root, path), found);
  });
  return { tree, stamps };
}

/** The files that were added, changed or removed since the verdict. */
export function changedSince(root: string, last: LastVerdict): string[] {
  const { tree } = treeOf(root, last.outputs, last);
  const removed = Object.keys(last.tree).filter((path) => !(path in tree));
  return [...Object.keys(tree).filter((path) => tree[path] !== last.tree[path]), ...removed];
}
