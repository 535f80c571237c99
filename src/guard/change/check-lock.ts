import { posix } from "node:path";
import { messageOf, UsageError } from "../../model/errors.ts";
import { listSome } from "../../model/phrases.ts";
import { hashContent } from "../lock/lock.ts";
import { LOCK_FILE, type Lock, type Protection, protectionIn } from "../lock/lock-file.ts";
import type { Commit } from "./commit-tree.ts";

export interface Breach {
  file: string;
  /** "was changed" */
  how: string;
}

export interface LockCheck {
  broken: Breach[];
  /** Locked anew on the base since this branch left it. The branch did no wrong, but has not run them. */
  behind: string[];
  protection(path: string): Protection | undefined;
}

function breachesOf(lock: Lock, commit: Commit): Breach[] {
  const locked = Object.keys(lock.files);
  const protection = protectionIn(lock);
  const altered = commit.bytes(locked).flatMap((content, at) => {
    const file = locked[at] as string;
    return !content
      ? { file, how: "was removed" }
      : hashContent(content) === lock.files[file]
        ? []
        : { file, how: "was changed" };
  });
  const added = commit.paths.filter(
    (path) => path !== LOCK_FILE && !Object.hasOwn(lock.files, path) && protection(path),
  );
  return [...altered, ...added.map((file) => ({ file, how: "was added under a locked glob" }))];
}

/** The base's lock rules over all that it covers. HEAD's own adds only what the base's does not speak of. */
export function checkLock(head: Commit, base?: { tip: Commit; fork: Commit }): LockCheck {
  const ruling = base?.tip.lock();
  const broken: Breach[] = [];
  const behind: string[] = [];
  let own: Lock | undefined;
  try {
    own = head.lock();
  } catch (error) {
    if (!ruling || !(error instanceof UsageError)) throw error;
    broken.push({ file: LOCK_FILE, how: `was damaged (${messageOf(error)})` });
  }
  const byBase = ruling && protectionIn(ruling);
  const byHead = own && protectionIn(own);
  if (base && ruling) {
    const { tip, fork } = base;
    for (const breach of breachesOf(ruling, head)) {
      const mine = head.ids.get(breach.file);
      if (mine === fork.ids.get(breach.file) && mine !== tip.ids.get(breach.file)) behind.push(breach.file);
      else broken.push(breach);
    }
    // Merging a weaker lock would leave the next branch unguarded.
    const isKept = (lock: Lock | undefined, { glob, hidden }: Lock["patterns"][number]): boolean =>
      lock?.patterns.some((each) => each.glob === glob && (each.hidden || !hidden)) ?? false;
    const dropped = ruling.patterns.filter((each) => !isKept(own, each) && isKept(fork.lock(), each));
    if (dropped.length > 0 && !broken.some(({ file }) => file === LOCK_FILE)) {
      broken.push({ file: LOCK_FILE, how: `no longer holds ${dropped.map(({ glob }) => glob).join(", ")} as it did` });
    }
  }
  if (own) broken.push(...breachesOf(own, head).filter(({ file }) => !byBase?.(file)));
  const protection = (path: string): Protection | undefined =>
    byHead?.(path) === "hidden" ? "hidden" : (byBase?.(path) ?? byHead?.(path));
  return { broken, behind, protection };
}

/** Only the root's lock is checked. One further down is another project's, or a fixture. */
export function noteOnInnerLocks(paths: readonly string[], changed: readonly string[]): string[] {
  const touched = paths
    .filter((path) => path.endsWith(`/${LOCK_FILE}`))
    .map((path) => posix.dirname(path))
    .filter((folder) => changed.some((path) => path.startsWith(`${folder}/`)));
  if (touched.length === 0) return [];
  return [`The change touches a folder whose own lock was not checked: ${listSome(touched)}. Run this there too.`];
}
