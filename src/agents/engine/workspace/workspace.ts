// The scratch folder in which an agent works and our gates run.
import { existsSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { relativePath } from "../../../system/paths.ts";
import { statsAt } from "../../../system/stamp.ts";
import { makeTemporaryFolder } from "../../../system/temporary.ts";
import { furnish, type Places, type WorkspaceOptions } from "./furnish.ts";
import { changedOutside, stampOutside } from "./outside.ts";
import { type Change, hashOf, makeFolders, openUp, type Snapshot, snapshotsOf, writeChanges } from "./snapshots.ts";
import { walk } from "./walk.ts";

export type { WorkspaceOptions };

/** One task's or one gate's dealings with a workspace. */
export interface Visit {
  /** Names the files as they were at its start. */
  tree: string;
  /** Makes an earlier visit's changes again. False, with nothing done, where those began from other files. */
  replay(changes: readonly Change[]): boolean;
  /** Call it just before a process starts. The function gives the files outside that have changed since. */
  watchOutside(): () => string[];
  /** Wipes what tools left behind, and gives the changes since its start. */
  finish(): Change[];
  undo(): void;
}

export interface Workspace {
  /** The project's folder in it. */
  root: string;
  /** The repository's top in it. */
  top: string;
  /** All that differs from when it was opened, ignored files included. */
  changes(): Change[];
  /** Undoes all changes, or those whose path `only` picks. */
  reset(only?: (path: string) => boolean): void;
  /** For the engine. */
  visit(): Visit;
  close(): void;
}

function workspaceIn(places: Places, options: WorkspaceOptions): Omit<Workspace, "close"> {
  const { project, scratch, store } = places;
  const { root, top, outside, replicas, isWiped, resetRepository } = furnish(places, options);
  const fromRoot = (path: string): string => relativePath(root, join(scratch, path));
  const fromScratch = (path: string): string => relativePath(scratch, join(root, path));
  const lent = new Set(replicas.map((folder) => relativePath(scratch, folder)));
  // The whole scratch folder is compared, as Node looks for packages and runners for settings above the project too.
  const snapshots = snapshotsOf(scratch, store, (path) => isWiped(path) || lent.has(path));
  const opened = snapshots.take();
  const since = (before: Snapshot): Change[] =>
    snapshots.compare(before, snapshots.take()).map((change) => ({ ...change, path: fromRoot(change.path) }));

  function wipe(): void {
    walk(scratch, (path) => {
      if (isWiped(path)) rmSync(join(scratch, path), { recursive: true, force: true });
      // In a replica only the caches go. A package may ship anything.
      return !lent.has(dirname(path));
    });
    makeFolders(scratch, fromScratch("."));
    resetRepository();
  }

  function visit(): Visit {
    const before = snapshots.take();
    // Links hold the scratch folder's name, which is new in each run.
    const named = [...before].map(([path, id]) => `${path}\0${id.startsWith("link") ? "" : id}`);
    return {
      tree: hashOf(named.sort().join("\0")),
      replay(changes) {
        const moved = changes.map((change) => ({ ...change, path: fromScratch(change.path) }));
        const fits = moved.every(
          ({ path, ...change }) => !path.startsWith("../") && before.get(path) === change.before,
        );
        if (fits) writeChanges(scratch, moved);
        return fits;
      },
      watchOutside() {
        if (options.unwatched) return () => [];
        const stamps = stampOutside(outside);
        return () => changedOutside(stamps, stampOutside(outside)).map((path) => relativePath(project, path));
      },
      finish() {
        const changes = since(before);
        wipe();
        return changes;
      },
      undo() {
        snapshots.restore(before);
        wipe();
      },
    };
  }

  return {
    root,
    top,
    changes: () => since(opened),
    reset: (only) => snapshots.restore(opened, only && ((path) => only(fromRoot(path)))),
    visit,
  };
}

function remove(folder: string): void {
  if (statsAt(folder)?.isDirectory()) {
    walk(folder, (path, stats) => {
      if (stats.isDirectory()) openUp(join(folder, path), stats);
      return true;
    });
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** A copy of the working tree as it is now, with its packages, and without `out`, the hidden tests or any history. */
export function openWorkspace(root: string, out: string, options: WorkspaceOptions = {}): Workspace {
  const scratch = makeTemporaryFolder("workspace");
  const store = makeTemporaryFolder("snapshots");
  function close(): void {
    process.off("exit", close);
    for (const folder of [scratch, store]) remove(folder);
  }
  process.on("exit", close);
  try {
    const realOut = existsSync(out) ? realpathSync.native(out) : out;
    return { ...workspaceIn({ project: realpathSync.native(root), out: realOut, scratch, store }, options), close };
  } catch (error) {
    close();
    throw error;
  }
}
