// Our own record of a folder's files, apart from its .git, which an agent can alter.
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import {
  chmodSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { stampOf, statsAt } from "../../../system/stamp.ts";
import { RunStopped } from "../stopped.ts";
import { walk } from "./walk.ts";

type Kind = "file" | "executable" | "link" | "other";

export interface Change {
  /** Relative to the project's folder, with `/`. */
  path: string;
  status: "added" | "changed" | "removed";
  /** What is there now. `other` is a pipe, a socket, or a file that is unreadable or too large. */
  kind?: Kind;
  /** The content, or a link's target. */
  text?: string;
  /** In place of `text`, for content that is no UTF-8. */
  base64?: string;
  /** Names what was there before. */
  before?: string;
}

/** For each path: its kind, a space, and the hash of its content. */
export type Snapshot = ReadonlyMap<string, string>;

export interface Snapshots {
  take(): Snapshot;
  /** Its paths are those of the snapshots. */
  compare(before: Snapshot, after: Snapshot): Change[];
  /** Makes the folder as it was, in all paths or in those that `only` picks. */
  restore(snapshot: Snapshot, only?: (path: string) => boolean): void;
}

export const MOST_MEGABYTES = 32;

export const hashOf = (content: string | Buffer): string => createHash("sha256").update(content).digest("hex");
/** Within a tick of the file system's clock, a second write leaves the stamp as it was. */
const TICK_MILLISECONDS = 50;

function differing(before: Snapshot, after: Snapshot): string[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .sort();
}

/** Never through a link: what stands in the way of a folder is removed. */
export function makeFolders(top: string, path: string): void {
  if (path === ".") return;
  makeFolders(top, dirname(path));
  if (statsAt(join(top, path))?.isDirectory()) return;
  rmSync(join(top, path), { force: true });
  mkdirSync(join(top, path));
}

function place(top: string, path: string, kind: Kind, bytes: Buffer): void {
  makeFolders(top, dirname(path));
  const file = join(top, path);
  rmSync(file, { force: true, recursive: true });
  if (kind === "link") symlinkSync(bytes, file);
  else writeFileSync(file, bytes, { mode: kind === "executable" ? 0o755 : 0o644 });
}

/** Makes changes again, below `top`. */
export function writeChanges(top: string, changes: readonly Change[]): void {
  for (const { path, kind } of changes) if (!kind) rmSync(join(top, path), { force: true });
  for (const { path, kind, text, base64 = "" } of changes)
    if (kind) place(top, path, kind, text === undefined ? Buffer.from(base64, "base64") : Buffer.from(text));
}

/** A folder without its owner's rights could hide files from us, and could not be removed. */
export function openUp(folder: string, { mode }: Stats): void {
  if ((mode & 0o700) !== 0o700) chmodSync(folder, mode | 0o700);
}

function read(file: string, stats: Stats): [Kind, Buffer] {
  try {
    if (stats.isSymbolicLink()) return ["link", readlinkSync(file, "buffer")];
    if (stats.isFile()) return [stats.mode & 0o100 ? "executable" : "file", readFileSync(file)];
  } catch {
    // It is closed to us, or too large.
  }
  return ["other", Buffer.alloc(0)];
}

/** Contents are kept in `store`. What `skips` picks is not looked at. */
export function snapshotsOf(top: string, store: string, skips: (path: string) => boolean): Snapshots {
  const known = new Map<string, { stamp: string; id: string }>();
  const stored = new Set<string>();

  function identify(path: string, stats: Stats, keeps: boolean): string {
    const stamp = stampOf(stats);
    const last = known.get(path);
    if (last?.stamp === stamp) return last.id;
    const isSettled = Date.now() - stats.ctimeMs > TICK_MILLISECONDS;
    const [kind, bytes] = read(join(top, path), stats);
    const hash = hashOf(bytes);
    const id = `${kind} ${hash}`;
    if (keeps && !stored.has(hash)) {
      writeFileSync(join(store, hash), bytes);
      stored.add(hash);
    }
    if (isSettled && stored.has(hash)) known.set(path, { stamp, id });
    return id;
  }

  function load(path: string, id: string): [Kind, Buffer] {
    const [kind, hash] = id.split(" ") as [Kind, string];
    const bytes = statsAt(join(store, hash))?.isFile() && readFileSync(join(store, hash));
    if (!bytes || hashOf(bytes) !== hash) throw new RunStopped(`Proofline's own copy of ${path} was altered`);
    return [kind, bytes];
  }

  function take(keeps = true): Snapshot {
    // Through a link in its place, we would restore and wipe somebody else's files.
    if (!statsAt(top)?.isDirectory()) throw new RunStopped("the workspace was removed");
    const snapshot = new Map<string, string>();
    walk(top, (path, stats) => {
      if (skips(path)) return false;
      if (!stats.isDirectory()) snapshot.set(path, identify(path, stats, keeps));
      else openUp(join(top, path), stats);
      return true;
    });
    return snapshot;
  }

  return {
    take,
    compare: (before, after) =>
      differing(before, after).map((path): Change => {
        const id = after.get(path);
        if (id === undefined) return { path, status: "removed", before: before.get(path) };
        const [kind, bytes] = load(path, id);
        const common = { path, status: before.has(path) ? "changed" : "added", before: before.get(path) } as const;
        if (bytes.length > MOST_MEGABYTES << 20) return { ...common, kind: "other" };
        const content = isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString("base64") };
        return { ...common, kind, ...content };
      }),
    restore(snapshot, only = () => true) {
      // What is about to go leaves no copy: a gate may have brought hidden tests in.
      const now = take(false);
      const paths = differing(snapshot, now).filter(only);
      for (const path of paths) if (now.has(path)) rmSync(join(top, path), { force: true });
      for (const path of paths) {
        const id = snapshot.get(path);
        if (id) place(top, path, ...load(path, id));
      }
    },
  };
}
