// proofline.lock. Checked by hand, not with zod: the hook reads it on every tool call, and has no time to load more.

import { join } from "node:path";
import picomatch from "picomatch";
import { messageOf, UsageError } from "../../model/errors.ts";
import { readText } from "../../system/text.ts";

export const LOCK_FILE = "proofline.lock";

export interface Pattern {
  /** Relative to the lock's folder. A new file that matches counts as a change. */
  glob: string;
  /** The implementer may not read what it matches. */
  hidden: boolean;
}

export interface Lock {
  formatVersion: 1;
  patterns: Pattern[];
  /** The hash of each file, by path. */
  files: Record<string, string>;
}

export type Protection = "locked" | "hidden";

function isPattern(value: Partial<Pattern> | null): boolean {
  return typeof value?.glob === "string" && value.glob !== "" && typeof value.hidden === "boolean";
}

export function parseLock(text: string, name: string): Lock {
  const refuse = (cause: string): UsageError =>
    new UsageError(`${name} cannot be read: ${cause}. Restore it from git, or delete it and run proofline lock again.`);
  let lock: Partial<Lock> | null;
  try {
    lock = JSON.parse(text);
  } catch (error) {
    throw refuse(/^<{7} /m.test(text) ? "it holds a merge conflict" : `it is not JSON (${messageOf(error)})`);
  }
  if (Number(lock?.formatVersion) > 1) throw new UsageError(`${name} is from a newer Proofline. Upgrade this one.`);
  const { formatVersion, patterns, files } = lock ?? {};
  if (formatVersion !== 1) throw refuse('"formatVersion" is not 1');
  if (!Array.isArray(patterns) || !patterns.every(isPattern)) throw refuse('"patterns" is not a list of globs');
  if (!files || typeof files !== "object" || Object.values(files).some((hash) => typeof hash !== "string")) {
    throw refuse('"files" is not a table of hashes');
  }
  return { formatVersion, patterns, files };
}

/** Undefined where the folder has no lock. */
export function readLock(root: string): Lock | undefined {
  const path = join(root, LOCK_FILE);
  let text: string;
  try {
    text = readText(path);
  } catch (error) {
    if (/^(ENOENT|ENOTDIR|ENAMETOOLONG|ELOOP)$/.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw new UsageError(`${path} cannot be read (${messageOf(error)}). Check its permissions.`);
  }
  return parseLock(text, path);
}

export function globMatcher(glob: string): (path: string) => boolean {
  // The usual case, for which a hook need not compile anything.
  if (/^[\w./-]+\/\*\*$/.test(glob)) return (path) => `${path}/`.startsWith(glob.slice(0, -2));
  let compiled: picomatch.Matcher | undefined;
  return (path) => {
    compiled ??= picomatch(glob, { dot: true, nonegate: true });
    return compiled(path);
  };
}

export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{}()!+@|]/g, "\\$&");
}

/** Tells how the lock protects a path, whether or not such a file exists yet. */
export function protectionIn({ patterns, files }: Lock): (path: string) => Protection | undefined {
  const matchers = patterns.map(({ glob, hidden }) => ({ hidden, matches: globMatcher(glob) }));
  return (path) => {
    if (matchers.some((each) => each.hidden && each.matches(path))) return "hidden";
    return Object.hasOwn(files, path) || matchers.some((each) => each.matches(path)) ? "locked" : undefined;
  };
}
