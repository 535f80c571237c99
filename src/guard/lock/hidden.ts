// Which files are hidden. Whatever keeps hidden tests from a report, an answer or an agent's copy asks here.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { BRANCHES_TRIED, defaultBranch, readBlobs, tryGit } from "../../system/git.ts";
import { foldersUpFrom, isInside, relativePath } from "../../system/paths.ts";
import { decodeText } from "../../system/text.ts";
import { LOCK_FILE, type Lock, parseLock, protectionIn, readLock } from "./lock-file.ts";

export interface Hidden {
  /** By its path from the root, whether or not such a file exists. */
  isHidden(path: string): boolean;
  /** Those that the locks list, from the root. */
  files: string[];
}

export interface HiddenOptions {
  /** This commit's locks count too. */
  commit?: string;
  /** For a run's own report, which a damaged lock must not cost it. The other locks still count. */
  skipsDamaged?: boolean;
}

interface Place {
  folder: string;
  read(): Lock | undefined;
}

function findCommitted(top: string, all: readonly string[], commit: string | undefined): Place[] {
  const folders = all.filter((folder) => isInside(top, folder));
  const at = (refs: readonly string[]): Place[] => {
    const wanted = refs.flatMap((ref) =>
      folders.map((folder) => ({ folder, id: `${ref}:${relativePath(top, join(folder, LOCK_FILE))}` })),
    );
    const texts = readBlobs(
      top,
      wanted.map(({ id }) => id),
    );
    return wanted.flatMap(({ folder, id }, index) => {
      const bytes = texts[index];
      return bytes ? { folder, read: () => parseLock(decodeText(bytes), id) } : [];
    });
  };
  const own = commit ? ["HEAD", commit] : ["HEAD"];
  // Most projects have no lock, and need not wait for git to tell their default branch.
  if (at([...own, ...BRANCHES_TRIED]).length === 0) return [];
  return at([...own, defaultBranch(top) ?? "HEAD"]);
}

/** Those that may hold a lock. `top` is that of the repository, if git can read one. */
function findFolders(root: string): { top?: string; folders: string[] } {
  const above = foldersUpFrom(root);
  const top = above.find((folder) => existsSync(join(folder, ".git")));
  const listed =
    top &&
    tryGit(root, [
      "ls-files",
      "-z",
      "--cached",
      "--others",
      "--exclude-standard",
      "-x",
      "node_modules",
      "--",
      `*/${LOCK_FILE}`,
    ]);
  const below = (listed ?? "").split("\0").flatMap((path) => (path ? join(root, dirname(path)) : []));
  return { top: listed === undefined ? undefined : top, folders: [...above, ...below] };
}

/**
 * Undefined where nothing is hidden. A file is hidden if a lock in any folder above it says so, in the working tree, in
 * HEAD or on the default branch: to edit or delete a lock unhides nothing. A damaged lock throws, as nobody can say what
 * it hides.
 */
export function readHidden(given: string, { commit, skipsDamaged }: HiddenOptions = {}): Hidden | undefined {
  const root = realpathSync.native(given);
  function attempt<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (skipsDamaged) return undefined;
      throw error;
    }
  }
  const { top, folders } = findFolders(root);
  const places = [
    ...folders.map((folder) => ({ folder, read: () => readLock(folder) })),
    // A partial clone may be unable to fetch a committed lock.
    ...(attempt(() => (top === undefined ? [] : findCommitted(top, folders, commit))) ?? []),
  ];
  const locks = places.flatMap(({ folder, read }) => {
    const lock = attempt(read);
    return lock?.patterns.some(({ hidden }) => hidden) ? { folder, lock, protection: protectionIn(lock) } : [];
  });
  if (locks.length === 0) return undefined;
  const isHidden = (path: string): boolean =>
    locks.some(({ folder, protection }) => {
      const inner = relativePath(folder, join(root, path));
      return !inner.startsWith("../") && protection(inner) === "hidden";
    });
  const listed = locks.flatMap(({ folder, lock }) =>
    Object.keys(lock.files).map((path) => relativePath(root, join(folder, path))),
  );
  return { isHidden, files: [...new Set(listed)].filter(isHidden) };
}
