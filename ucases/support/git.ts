import { execFileSync } from "node:child_process";
import { scratch, writeTree } from "./scratch.ts";

export function git(root: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Proofline tests", "-c", "user.email=tests@example.invalid"];
  const options = { cwd: root, encoding: "utf8", stdio: "pipe" } as const;
  return execFileSync("git", [...identity, "-c", "commit.gpgsign=false", ...args], options).trim();
}

/** Writes the files, commits the whole tree, and gives the commit's hash. */
export function commit(root: string, files: Record<string, string> = {}): string {
  git(writeTree(root, files), "add", "--all");
  git(root, "commit", "--quiet", "--allow-empty", "--message", "Change");
  return git(root, "rev-parse", "HEAD");
}

/** A real repository on `main` with one commit. */
export function repository(files: Record<string, string>, parent?: string): string {
  const root = scratch({ ".gitignore": "reports/\nnode_modules/\n" }, parent);
  git(root, "init", "--quiet", "--initial-branch=main");
  commit(root, files);
  return root;
}
