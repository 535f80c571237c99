import { createHash } from "node:crypto";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { UsageError } from "../../model/errors.ts";
import { listFiles } from "../../source/find.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { relativePath } from "../../system/paths.ts";
import { escapeGlob, globMatcher, LOCK_FILE, type Lock, type Pattern, protectionIn, readLock } from "./lock-file.ts";

/** A BOM and line endings do not count, unless the file is binary. No other byte is lost to decoding. */
export function hashContent(content: Buffer): string {
  const bytes = content.toString("latin1");
  const plain = content.includes(0) ? bytes : bytes.replace(/^\xEF\xBB\xBF/, "").replace(/\r\n?/g, "\n");
  return createHash("sha256").update(plain, "latin1").digest("hex");
}

/** A folder stands for all under it, and a file's name for itself, even with brackets in it. */
export function globOf(root: string, given: string): string {
  if (given.startsWith("!")) throw new UsageError(`${given}: a lock has no exclusions. Name what to lock instead.`);
  const found = statSync(resolve(root, given), { throwIfNoEntry: false });
  const path = relativePath(root, found ? realpathSync.native(resolve(root, given)) : resolve(root, given));
  if (/^\.\.(\/|$)/.test(path) || isAbsolute(path)) {
    throw new UsageError(`${given} is outside ${root}. Give paths inside the project, or another --root.`);
  }
  if (!found) return path;
  return found.isDirectory() ? `${escapeGlob(path)}${path && "/"}**` : escapeGlob(path);
}

function write(root: string, patterns: Pattern[], files: [string, string][]): Lock {
  const lock: Lock = {
    formatVersion: 1,
    patterns: patterns.toSorted((a, b) => (a.glob < b.glob ? -1 : 1)),
    files: Object.fromEntries(files.toSorted(([a], [b]) => (a < b ? -1 : 1))),
  };
  atomicWrite(join(root, LOCK_FILE), `${JSON.stringify(lock, null, 2)}\n`);
  return lock;
}

/** Adds to the lock. Only the files that these globs match are hashed anew, and what was hidden stays hidden. */
export function lockFiles(root: string, given: readonly string[], hidden: boolean): Lock {
  const before = readLock(root);
  const patterns = new Map(before?.patterns.map((pattern) => [pattern.glob, pattern]));
  const files = new Map(Object.entries(before?.files ?? {}));
  const present = listFiles(root).filter((path) => path !== LOCK_FILE);
  for (const each of given) {
    const glob = globOf(root, each);
    const matches = globMatcher(glob);
    const found = present.filter(matches);
    if (found.length === 0) {
      throw new UsageError(
        `${each} matches no file in ${root}, so nothing was locked. Check the glob; files that git ignores do not count.`,
      );
    }
    patterns.set(glob, { glob, hidden: hidden || (patterns.get(glob)?.hidden ?? false) });
    for (const path of [...files.keys()].filter(matches)) files.delete(path);
    for (const path of found) files.set(path, hashContent(readFileSync(join(root, path))));
  }
  return write(root, [...patterns.values()], [...files]);
}

/** Takes globs out of the lock, with the files that no other glob holds. */
export function unlockFiles(root: string, given: readonly string[]): Lock {
  const before = readLock(root);
  if (!before) throw new UsageError(`${root} has no ${LOCK_FILE}, so there is nothing to remove.`);
  const held = before.patterns.map(({ glob }) => glob);
  const gone = given.map((each) => (held.includes(each) ? each : globOf(root, each)));
  const unknown = gone.find((glob) => !held.includes(glob));
  if (unknown) throw new UsageError(`${LOCK_FILE} has no glob ${unknown}. Name one of: ${held.join(", ")}`);
  const patterns = before.patterns.filter(({ glob }) => !gone.includes(glob));
  const protection = protectionIn({ formatVersion: 1, patterns, files: {} });
  return write(
    root,
    patterns,
    Object.entries(before.files).filter(([path]) => protection(path)),
  );
}
