// What an answer may say of a hidden test: its file, its line and its outcome, and nothing else.
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { LOCK_FILE, type Lock, parseLock, protectionIn, readLock } from "../../guard/lock/lock-file.ts";
import type { Evidence } from "../../model/evidence.ts";
import { HIDDEN_FAILURE, HIDDEN_UNPLACED } from "../../model/phrases.ts";
import { defaultBranch, fileAt, headCommit } from "../../system/git.ts";
import { foldersUpFrom, relativePath } from "../../system/paths.ts";

export interface Hidden {
  isHidden(path: string): boolean;
  /** Those that the locks list, from the root. */
  files: string[];
}

function readCommittedLocks(root: string): Lock[] {
  const head = headCommit(root);
  return (head ? [head, defaultBranch(root) ?? head] : []).flatMap((ref) => {
    const text = fileAt(root, ref, LOCK_FILE);
    return text === undefined ? [] : parseLock(text, `${LOCK_FILE} at ${ref}`);
  });
}

/**
 * Undefined where nothing is hidden. Deleting the lock unhides nothing, as the committed ones count too. A damaged
 * lock throws: what it hides cannot be known.
 */
export function readHiddenTests(given: string): Hidden | undefined {
  const root = realpathSync.native(given);
  const locks = [
    ...foldersUpFrom(root).map((folder) => ({ folder, lock: readLock(folder) })),
    ...readCommittedLocks(root).map((lock) => ({ folder: root, lock })),
  ].flatMap(({ folder, lock }) =>
    lock?.patterns.some(({ hidden }) => hidden) ? { folder, lock, protection: protectionIn(lock) } : [],
  );
  if (locks.length === 0) return undefined;
  const isHidden = (path: string): boolean =>
    locks.some(({ folder, protection }) => protection(relativePath(folder, join(root, path))) === "hidden");
  const listed = locks.flatMap(({ folder, lock }) =>
    Object.keys(lock.files).map((path) => relativePath(root, join(folder, path))),
  );
  return { isHidden, files: [...new Set(listed)].filter(isHidden) };
}

/** Enough of an error to know it again in a sentence that was shortened. */
const KNOWN_BY = 60;

/** Where a path ends that is followed by more than the rest of a list: by a test's name, or an error. */
function endOfMention(text: string, path: string): number | undefined {
  for (let at = text.indexOf(path); at >= 0; at = text.indexOf(path, at + 1)) {
    const end = at + path.length;
    if (at === 0 || !/^(, | and |\. |\.?$|\))/.test(text.slice(end))) return end;
  }
  return undefined;
}

/** Gives a function that cuts from a reason, note or message whatever may quote a hidden test. */
export function censorFor({ isHidden, files }: Hidden, evidence: Evidence | undefined): (text: string) => string {
  const parts = evidence?.parts ?? [];
  const testFiles = new Set(parts.flatMap((part) => part.testFiles.map(({ path }) => path)));
  const paths = [...new Set([...files, ...[...testFiles].filter(isHidden)])];
  const faults = parts.flatMap((part) => part.faults).filter(({ file }) => !isHidden(file));
  const startOf = (message: string): string => (message.trim().split("\n", 1)[0] as string).slice(0, KNOWN_BY);
  const unplaced = faults
    .filter(({ kind, file }) => kind === "error" && !testFiles.has(file))
    .map(({ message }) => startOf(message))
    .filter(Boolean);

  return (text) => {
    if (unplaced.some((start) => text.includes(start))) return HIDDEN_UNPLACED;
    const ends = paths.flatMap((path) => endOfMention(text, path) ?? []);
    if (ends.length > 0) return `${text.slice(0, Math.min(...ends))}: ${HIDDEN_FAILURE}`;
    // The note on a common excuse gives a test as its example, without its file.
    return text.replace(/^(One excuse, .*?) For example, .*/s, "$1");
  };
}
