import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../../system/git.ts";

const SETTINGS = [
  "core.autocrlf=false",
  "core.fsmonitor=false",
  "user.name=Proofline",
  "user.email=proofline@localhost",
];

/**
 * Agents and tests expect a repository, so the copy gets one with a single commit. Gives the function that puts it back
 * as it was: settings that an agent leaves there would run programs when we call git.
 */
export function makeRepository(copy: string, store: string): () => void {
  const own = join(copy, ".git");
  const run = (...args: string[]): string => git(copy, [...SETTINGS.flatMap((each) => ["-c", each]), ...args]);
  run("init", "--quiet", "--template=");
  mkdirSync(join(own, "info"), { recursive: true });
  writeFileSync(join(own, "info/exclude"), "node_modules\n.venv\nvenv\n");
  // A filter, such as that of Git LFS, would start a program for each file.
  writeFileSync(join(own, "info/attributes"), "* -filter -text\n");
  run("-c", "core.looseCompression=0", "add", "--all");
  const commit = run("commit-tree", "--no-gpg-sign", "-m", "The working tree", run("write-tree"));
  run("-c", `core.hooksPath=${join(own, "hooks")}`, "update-ref", "HEAD", commit);
  renameSync(join(own, "objects"), join(store, "objects"));
  mkdirSync(join(own, "objects/info"), { recursive: true });
  writeFileSync(join(own, "objects/info/alternates"), `${join(store, "objects")}\n`);
  // By the time of its index, git knows to read a file that was edited in the second in which it was added.
  const asItIs = { recursive: true, preserveTimestamps: true };
  cpSync(own, join(store, "git"), asItIs);
  return () => {
    rmSync(own, { recursive: true, force: true });
    cpSync(join(store, "git"), own, asItIs);
  };
}
