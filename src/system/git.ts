// Paths in and out are relative to `root`, with `/`. The root may be a folder inside the repository.
import type { SpawnOptions, SpawnSyncReturns } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../model/errors.ts";

/** Inside a git hook these name the repository and index of the caller, whatever folder a command runs in. */
export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const location = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !location.test(name)));
}

/** What every git that we start runs in: its messages are English, and no replacement ref stands in for a commit. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  return { ...withoutGitLocation(process.env), GIT_OPTIONAL_LOCKS: "0", GIT_NO_REPLACE_OBJECTS: "1", LC_ALL: "C" };
}

interface Options {
  input?: string;
  /** In milliseconds. */
  timeout?: number;
  /** An index file to read in place of the repository's own. */
  index?: string;
}

const ARGUMENTS = ["-c", "core.quotePath=false"];
const placeOf = (root: string, index?: string): SpawnOptions => ({
  cwd: root,
  env: { ...gitEnvironment(), GIT_INDEX_FILE: index },
});

/** However it ends. */
export function spawnGit(
  root: string,
  args: readonly string[],
  { index, ...options }: Options = {},
): SpawnSyncReturns<Buffer> {
  // Loaded only here, as most calls of a hook never start git and have no time to spare.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync("git", [...ARGUMENTS, ...args], { ...options, ...placeOf(root, index), maxBuffer: 2 ** 31 });
}

/** Lets the caller go on while git works. Gives its output, or undefined if it failed. */
export function startGit(root: string, args: readonly string[], index?: string): Promise<Buffer | undefined> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn("git", [...ARGUMENTS, ...args], { ...placeOf(root, index), stdio: ["ignore", "pipe", "ignore"] });
  const chunks: Buffer[] = [];
  child.stdout?.on("data", (chunk) => chunks.push(chunk));
  return new Promise((resolve) => {
    child.on("error", () => resolve(undefined));
    child.on("close", (status) => resolve(status === 0 ? Buffer.concat(chunks) : undefined));
  });
}

function gitBytes(root: string, args: readonly string[], input?: string, index?: string): Buffer {
  const { status, stdout, stderr, error } = spawnGit(root, args, { input, index });
  if (error && !stderr) throw new UsageError(`git could not be started (${error.message}). Install git.`);
  if (status === 0) return stdout;
  if (/not a git repository/i.test(stderr.toString())) {
    throw new UsageError(`${root} is not in a git repository. Run this in a checkout, or give --root one.`);
  }
  throw new UsageError(`git ${args[0]} failed in ${root}: ${stderr.toString().trim()}`);
}

/** Its output without the last newline. Throws a UsageError with git's own words when it fails. */
export function git(root: string, args: readonly string[], { input, index }: Omit<Options, "timeout"> = {}): string {
  return gitBytes(root, args, input, index).toString().replace(/\n$/, "");
}

export function tryGit(root: string, args: readonly string[]): string | undefined {
  try {
    return git(root, args);
  } catch {
    return undefined;
  }
}

/** Undefined outside a repository, and before its first commit. */
export function headCommit(root: string): string | undefined {
  return tryGit(root, ["rev-parse", "--verify", "--quiet", "HEAD"]);
}

/** Undefined on a detached HEAD. */
export function currentBranch(root: string): string | undefined {
  return tryGit(root, ["symbolic-ref", "--quiet", "--short", "HEAD"]);
}

export function commitOf(root: string, ref: string): string {
  const commit = tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  if (commit && /^[0-9a-f]+$/.test(commit)) return commit;
  git(root, ["rev-parse", "--git-dir"]);
  throw new UsageError(`git knows no commit "${ref}". Check the name, or fetch it (in CI, check out with full depth).`);
}

export function mergeBase(root: string, ref: string, head = "HEAD"): string {
  const base = tryGit(root, ["merge-base", commitOf(root, ref), head]);
  if (base) return base;
  throw new UsageError(`"${ref}" and HEAD have no common commit. In a shallow clone, run git fetch --unshallow.`);
}

/** False too where either commit is not in this clone. */
export function isAncestor(root: string, commit: string, of: string): boolean {
  return tryGit(root, ["merge-base", "--is-ancestor", commit, of]) !== undefined;
}

/** The flag with which `git init` makes a repository that can hold this commit. */
export function objectFormatFor(commit: string): string {
  return `--object-format=${commit.length > 40 ? "sha256" : "sha1"}`;
}

function pathsOf(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

export function untrackedFiles(root: string): string[] {
  return pathsOf(git(root, ["ls-files", "--others", "--exclude-standard", "-z"]));
}

/** These overrule any setting of the user's that would change the output. */
const DIFF = ["diff", "--relative", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];

/** Added, changed and removed since the merge base, uncommitted and untracked files included. A rename gives both paths. */
export function changedFiles(root: string, ref: string): string[] {
  const tracked = pathsOf(git(root, [...DIFF, "--name-only", "--no-renames", "-z", mergeBase(root, ref), "--"]));
  return [...new Set([...tracked, ...untrackedFiles(root)])].sort();
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

function lineCount(path: string): number {
  try {
    const bytes = readFileSync(path);
    if (bytes.length === 0 || bytes.subarray(0, 8000).includes(0)) return 0;
    let count = bytes.at(-1) === 10 ? 0 : 1;
    for (let at = bytes.indexOf(10); at !== -1; at = bytes.indexOf(10, at + 1)) count++;
    return count;
  } catch {
    return 0;
  }
}

/** For each file that has any: the lines of the working tree that are new or changed since the merge base, ascending. */
export function changedLines(root: string, ref: string): Map<string, number[]> {
  const shape = ["--unified=0", "--inter-hunk-context=0", "--find-renames", "--no-prefix", "--ignore-cr-at-eol"];
  const changed = new Map<string, number[]>();
  let lines: number[] = [];
  let inHeader = false;
  for (const text of git(root, [...DIFF, ...shape, mergeBase(root, ref), "--"]).split("\n")) {
    if (text.startsWith("diff --git ")) inHeader = true;
    // An added line that begins with "++ " looks the same, so only a header's counts.
    if (inHeader && text.startsWith("+++ ")) {
      lines = [];
      changed.set(unquote(text.slice(4).replace(/\t$/, "")), lines);
    }
    const [, start, count = 1] = /^@@ -\S+ \+(\d+)(?:,(\d+))? @@/.exec(text) ?? [];
    if (start === undefined) continue;
    inHeader = false;
    for (let offset = 0; offset < Number(count); offset++) lines.push(Number(start) + offset);
  }
  for (const path of untrackedFiles(root)) {
    changed.set(
      path,
      Array.from({ length: lineCount(join(root, path)) }, (_, index) => index + 1),
    );
  }
  return new Map([...changed].filter(([, each]) => each.length > 0));
}

/** The text of a file in a commit, or undefined where it has no such file. */
export function fileAt(root: string, ref: string, path: string): string | undefined {
  const bytes = readBlobs(root, [`${commitOf(root, ref)}:./${path}`])[0];
  return bytes?.toString();
}

/** Every file of a commit under the root, with the id of its content. */
export function treeAt(root: string, ref: string): Map<string, string> {
  const entries = pathsOf(git(root, ["ls-tree", "-r", "-z", commitOf(root, ref)]));
  return new Map(
    entries.flatMap((entry) => {
      const [, id, path] = /^\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      return id && path ? [[path, id] as const] : [];
    }),
  );
}

/** The contents for these ids, in one call. */
export function readBlobs(root: string, ids: readonly string[]): (Buffer | undefined)[] {
  if (ids.length === 0) return [];
  const output = gitBytes(root, ["cat-file", "--batch"], `${ids.join("\n")}\n`);
  let at = 0;
  return ids.map(() => {
    const start = output.indexOf(10, at) + 1;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString("utf8", at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    return type === "blob" ? output.subarray(start, at - 1) : undefined;
  });
}

/** Writes these files of a commit into a scratch checkout that has its objects. */
export function checkOutFiles(folder: string, commit: string, paths: readonly string[]): void {
  const settings = ["--literal-pathspecs", "-c", "core.hooksPath=.git/hooks", "-c", "core.autocrlf=false"];
  const args = [...settings, "checkout", "--quiet", commit, "--pathspec-from-file=-", "--pathspec-file-nul"];
  if (paths.length > 0) gitBytes(folder, args, paths.join("\0"));
}

/** Folders that are ignored as a whole have a closing slash, and their files are not listed. */
export function ignoredFiles(root: string): string[] {
  return pathsOf(git(root, ["ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"]));
}

const USUAL_BRANCHES = ["main", "master", "trunk", "develop"].flatMap((name) => [`origin/${name}`, name]);
/** The default branch is one of these, if there is one. */
export const BRANCHES_TRIED = ["origin/HEAD", ...USUAL_BRANCHES];

/** The branch that a change is most likely meant for. A remote's own word goes before a usual name. */
export function defaultBranch(root: string): string | undefined {
  const ofRemote = tryGit(root, ["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"]);
  const exists = (name: string): boolean =>
    Boolean(tryGit(root, ["rev-parse", "--verify", "--quiet", `${name}^{commit}`]));
  return [...(ofRemote ? [ofRemote] : []), ...USUAL_BRANCHES].find(exists);
}
