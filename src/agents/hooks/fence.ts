// Decides whether a path may be touched, by the locks in the folders above it.

import { readFileSync, readlinkSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { LOCK_FILE, type Lock, type Protection, protectionIn, readLock } from "../../guard/lock/lock-file.ts";
import { foldersUpFrom, slashed } from "../../system/paths.ts";
import { VERDICT_FILE } from "./last-verdict.ts";

/**
 * `read` and `write` are of one file, or of a folder that is locked as a whole. The `-under` modes reach every file
 * below a folder. `rewrite` is for tools that leave most files as they are, so only naming locked files counts.
 */
export type Mode = "read" | "read-under" | "write" | "write-under" | "rewrite";

/** Which of the files under a folder a command reaches, by their path from that folder. */
export type Filter = (path: string) => boolean;

/** Its message goes to the agent, so it says what to do instead. */
export class Blocked extends Error {}

/** A search may pass once it leaves the hidden files out. */
export class HiddenRead extends Blocked {
  /** The command that would have read it. */
  program?: string;
}

/** A file, a folder that is hidden as a whole, or an ending such as `*.hidden.js` that is hidden wherever it is. */
export interface Hidden {
  kind: "file" | "folder" | "ending";
  /** From the folder that was asked about, and empty for that folder itself. */
  path: string;
}

export interface Fence {
  /** Whether any lock is known to apply. */
  isUp(): boolean;
  /** Throws Blocked. */
  check(mode: Mode, path: string, filter?: Filter): void;
  /** The locked files at or under a path, relative to it. */
  lockedUnder(path: string): string[];
  /** The fewest entries that stand for all the hidden files at or under a path. */
  hiddenUnder(path: string): Hidden[];
  /** The lines of a small file that a command is given: a patch, a list of names. */
  linesOf(path: string): string[];
}

interface Project {
  root: string;
  lock: Lock;
  protection(path: string): Protection | undefined;
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Where the system would end up, also for a file that is yet to be made, or a link that dangles. */
function realPathOf(path: string, hops = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path || hops > 40) return resolve(path);
  }
  const folder = realPathOf(dirname(path), hops);
  try {
    const target = readlinkSync(join(folder, basename(path)));
    return realPathOf(isAbsolute(target) ? target : `${folder}${sep}${target}`, hops + 1);
  } catch {
    return join(folder, basename(path));
  }
}

function within(folder: string, path: string): string | undefined {
  const start = folder.endsWith(sep) ? folder : folder + sep;
  return (path + sep).startsWith(start) ? slashed(path.slice(start.length)) : undefined;
}

function refusal(mode: Mode, path: string): Blocked {
  if (mode === "read-under") {
    return new HiddenRead(
      `this would read ${path}, which is hidden by ${LOCK_FILE}. Name the folders that you need, or exclude it. Running the tests is allowed.`,
    );
  }
  if (mode === "read") {
    return new HiddenRead(
      `${path} is hidden by ${LOCK_FILE}. Work from the requirements; running the tests is allowed.`,
    );
  }
  const what = path === LOCK_FILE ? `${path} is changed only by a person` : `${path} is locked by ${LOCK_FILE}`;
  return new Blocked(`${what}. Change the code to fit the tests; if a test is wrong, say so and stop.`);
}

interface LockedFile {
  /** From its project's root, and from the folder that was asked about. */
  path: string;
  inner: string;
  project: Project;
}

function entryFor({ path, inner, project }: LockedFile): Hidden {
  const globs = project.lock.patterns.flatMap(({ glob, hidden }) => (hidden ? glob : []));
  for (let at = path.indexOf("/"); at !== -1 && inner !== ""; at = path.indexOf("/", at + 1)) {
    if (project.protection(`${path.slice(0, at)}/\uE000/\uE000`) === "hidden")
      return { kind: "folder", path: inner.slice(0, Math.max(0, inner.length - path.length + at)) };
  }
  const ending = globs.find((glob) => /^\*\*\/\*[\w.-]+$/.test(glob) && path.endsWith(glob.slice(4)));
  return ending && inner ? { kind: "ending", path: ending.slice(3) } : { kind: "file", path: inner };
}

/** `starts` are folders whose locks apply even to a command that names only a folder above them. */
export function fenceAround(starts: readonly string[]): Fence {
  const byFolder = new Map<string, Project | undefined>();
  function discover(path: string): Project[] {
    for (const root of foldersUpFrom(path).filter((folder) => !byFolder.has(folder))) {
      const lock = statOf(join(root, LOCK_FILE)) && readLock(root);
      byFolder.set(root, lock && { root, lock, protection: protectionIn(lock) });
    }
    return [...byFolder.values()].filter((project) => project !== undefined);
  }
  const near = (): Project[] => starts.flatMap((start) => discover(realPathOf(start)));

  function filesUnder(real: string): LockedFile[] {
    near();
    return discover(real).flatMap((project) => {
      const down = within(project.root, real);
      const up = within(real, project.root);
      if (down === undefined && up === undefined) return [];
      return [...Object.keys(project.lock.files), LOCK_FILE].flatMap((path) => {
        if (up !== undefined) return { path, inner: up ? `${up}/${path}` : path, project };
        return `${path}/`.startsWith(`${down}/`) ? { path, inner: path.slice((down?.length ?? 0) + 1), project } : [];
      });
    });
  }

  function checkOne(mode: Mode, real: string, filter?: Filter): void {
    const reads = mode.startsWith("read");
    const bars = (project: Project, path: string): boolean =>
      reads
        ? path !== LOCK_FILE && project.protection(path) === "hidden"
        : path === LOCK_FILE || !!project.protection(path);
    const found = statOf(real);
    if (!reads && basename(real).startsWith(VERDICT_FILE))
      throw new Blocked(`only a run of the tests writes ${VERDICT_FILE}.`);
    if (found?.isFile() && found.nlink > 1) {
      // A hard link is the same file under another name.
      const isSame = (other?: Stats): boolean => other?.ino === found.ino && other.dev === found.dev;
      for (const project of near()) {
        const twin = Object.keys(project.lock.files).find((path) => isSame(statOf(join(project.root, path))));
        if (twin && bars(project, twin)) throw refusal(reads ? "read" : mode, twin);
      }
    }
    if (mode.endsWith("under")) {
      const reached = filesUnder(real).find(
        ({ path, inner, project }) => bars(project, path) && (!filter || !inner || filter(inner)),
      );
      if (reached) throw refusal(reached.inner || !reads ? mode : "read", reached.path);
      return;
    }
    for (const project of discover(real)) {
      const path = within(project.root, real);
      if (!path || (reads && !found && !Object.hasOwn(project.lock.files, path))) continue;
      if (bars(project, path) || (found?.isDirectory() && bars(project, `${path}/\uE000`))) throw refusal(mode, path);
    }
  }

  return {
    isUp: () => near().length > 0,
    check(mode, path, filter) {
      if (path.length > 4096 || /[\0\n]/.test(path)) return;
      // File tools take `..` off the text, where the system follows the link before it first.
      const places = (path.includes("..") ? [path, resolve(path)] : [path]).map((each) => realPathOf(each));
      for (const real of new Set(places)) checkOne(mode, real, filter);
    },
    lockedUnder: (path) => filesUnder(realPathOf(path)).map(({ inner }) => inner),
    hiddenUnder(path) {
      const entries: Hidden[] = [];
      for (const file of filesUnder(realPathOf(path))) {
        const last = entries.at(-1);
        if (last?.kind === "folder" && (last.path === "" || file.inner.startsWith(`${last.path}/`))) continue;
        if (file.path === LOCK_FILE || file.project.protection(file.path) !== "hidden") continue;
        const entry = entryFor(file);
        if (entry.kind === "file" || !entries.some((each) => each.path === entry.path)) entries.push(entry);
      }
      return entries;
    },
    linesOf(path) {
      const found = statOf(path);
      try {
        return found?.isFile() && found.size < 1 << 20 ? readFileSync(path, "utf8").split("\n") : [];
      } catch {
        return [];
      }
    },
  };
}
