// Claude Code's own permission rules for the locked files, which hold even where no hook runs.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { globMatcher, LOCK_FILE, type Lock } from "../../guard/lock/lock-file.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { readText } from "../../system/text.ts";
import { AGENTS } from "./agents.ts";
import { entriesIn } from "./hook-entries.ts";
import { type JsonFile, parseJsonFile } from "./json-file.ts";

/** Rules are gitignore patterns from the project's root. Only `Edit` and `Read` rules are consulted for paths. */
function denyRules(lock: Lock | undefined): string[] {
  const rules = (lock?.patterns ?? []).flatMap(({ glob, hidden }) => {
    const beyondGitignore = /(?<!\\)[{(]/.test(glob);
    const files = Object.keys(lock?.files ?? {}).filter(globMatcher(glob));
    const paths = beyondGitignore ? files.map((path) => path.replace(/[\\*?[\]]/g, "\\$&")) : [glob];
    return paths.flatMap((path) => (hidden ? [`Edit(/${path})`, `Read(/${path})`] : [`Edit(/${path})`]));
  });
  return [`Edit(/${LOCK_FILE})`, ...rules];
}

export function setDenyRules(file: JsonFile, lock: Lock | undefined, before?: Lock): void {
  const wanted = new Set<unknown>(denyRules(lock));
  const stale = new Set<unknown>(denyRules(before));
  const kept = file.list("permissions", "deny").filter((rule) => wanted.has(rule) || !stale.has(rule));
  file.set(["permissions", "deny"], [...new Set([...kept, ...wanted])]);
}

/** Where the hooks are installed, makes the deny rules follow a change of the lock. */
export function followLock(root: string, before: Lock | undefined, after: Lock): { path: string; changed: boolean } {
  const { file: path, comments } = AGENTS.claude;
  const text = existsSync(join(root, path)) ? readText(join(root, path)) : undefined;
  const file = parseJsonFile(path, text, comments);
  if (entriesIn(file, AGENTS.claude, "PreToolUse").length === 0) return { path, changed: false };
  setDenyRules(file, after, before);
  const changed = file.text() !== text;
  if (changed) atomicWrite(join(root, path), file.text());
  return { path, changed };
}
