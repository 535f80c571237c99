// The scratch folder in which an agent works and our gates run.
import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { layOut } from "../../../guard/checkout/layout.ts";
import { lendNodeModules } from "../../../guard/checkout/node-modules.ts";
import { protectionIn, readLock } from "../../../guard/lock/lock-file.ts";
import { tryGit } from "../../../system/git.ts";
import { makeLink } from "../../../system/link.ts";
import { isInside, relativePath } from "../../../system/paths.ts";
import { makeTemporaryFolder } from "../../../system/temporary.ts";
import { copyTree, isByProduct } from "./copy-tree.ts";
import { changedOutside, stampOutside } from "./outside.ts";
import { makeRepository } from "./own-repository.ts";
import { type Change, hashOf, type Snapshot, snapshotsOf, writeChanges } from "./snapshots.ts";
import { walk } from "./walk.ts";

export interface WorkspaceOptions {
  /** By path from the project's folder. Hidden tests are left out in any case. */
  leaveOut?: (path: string) => boolean;
  /** It holds nothing of the project, for an agent that must see only its prompt. */
  empty?: boolean;
}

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

function readHiddenStrictly(root: string): (path: string) => boolean {
  // A damaged lock is refused, as nobody could say what it hides.
  const lock = readLock(root);
  const protection = lock && protectionIn(lock);
  return (path) => protection?.(path) === "hidden";
}

function fill(
  project: string,
  out: string,
  options: WorkspaceOptions,
  scratch: string,
  store: string,
): Omit<Workspace, "close"> {
  const top = realpathSync.native(tryGit(project, ["rev-parse", "--show-toplevel"]) ?? project);
  const { checkout: copy, loansFor } = layOut(top, scratch);
  const prefix = options.empty ? "" : relativePath(top, project);
  const fromRoot = (path: string): string => posix.relative(`/${prefix}`, `/${path}`);
  const fromTop = (path: string): string => posix.join(prefix, path);
  const ours = isInside(out, project) ? join(out, "agent") : out;
  const isOurs = (path: string): boolean => isInside(ours, path) || isInside(scratch, path) || isInside(store, path);
  const root = join(copy, prefix);
  mkdirSync(root, { recursive: true });

  const linked: string[] = [];
  const copied: string[] = [];
  let resetRepository = (): void => {};
  if (!options.empty) {
    const isHidden = [readHiddenStrictly(project), (path: string) => options.leaveOut?.(path) === true];
    const isHiddenFromTop = readHiddenStrictly(top);
    const leavesOut = (path: string): boolean =>
      isOurs(join(top, path)) || isHiddenFromTop(path) || isHidden.some((test) => test(fromRoot(path)));
    linked.push(...copyTree(top, copy, leavesOut));
    walk(copy, (path) => copied.push(path) > 0);
    resetRepository = makeRepository(copy, store);
    const manifests = copied.filter((path) => /(^|\/)(package\.json|deno\.jsonc?|pyproject\.toml)$/.test(path));
    const folders = [...new Set([".", prefix || ".", ...manifests.map(dirname)])];
    const { own, outer } = loansFor(folders);
    lendNodeModules([...own, ...outer], top, copy);
    linked.push(...[...own, ...outer].map(({ from }) => realpathSync.native(from)));
    for (const path of folders.flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")])) {
      if (!existsSync(join(top, path, "pyvenv.cfg"))) continue;
      makeLink(join(top, path), join(copy, path));
      linked.push(realpathSync.native(join(top, path)));
    }
  }

  // The whole scratch folder is compared, as Node looks for packages and runners for settings above the project too.
  const depth = relativePath(scratch, copy);
  const inScratch = (path: string): string => posix.join(depth, fromTop(path));
  const snapshots = snapshotsOf(scratch, store, isByProduct);
  const opened = snapshots.take();
  const since = (before: Snapshot): Change[] =>
    snapshots
      .compare(before, snapshots.take())
      .map((change) => ({ ...change, path: relativePath(root, join(scratch, change.path)) }));

  function wipe(): void {
    walk(scratch, (path) => {
      if (isByProduct(path)) rmSync(join(scratch, path), { recursive: true, force: true });
      return true;
    });
    mkdirSync(root, { recursive: true });
    resetRepository();
  }

  function visit(): Visit {
    const before = snapshots.take();
    // Links hold the scratch folder's name, which is new in each run.
    const named = [...before].map(([path, id]) => `${path}\0${id.startsWith("link") ? "" : id}`);
    return {
      tree: hashOf(named.sort().join("\0")),
      replay(changes) {
        const moved = changes.map((change) => ({ ...change, path: inScratch(change.path) }));
        const fits = moved.every(
          ({ path, ...change }) => !path.startsWith("../") && before.get(path) === change.before,
        );
        if (fits) writeChanges(scratch, moved);
        return fits;
      },
      watchOutside() {
        const outside = { top, copied, linked, isOurs };
        const stamps = stampOutside(outside);
        return () => changedOutside(stamps, stampOutside(outside)).map((path) => relative(project, path));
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
    top: copy,
    changes: () => since(opened),
    reset: (only) => snapshots.restore(opened, only && ((path) => only(relativePath(root, join(scratch, path))))),
    visit,
  };
}

/** A copy of the working tree as it is now, with its packages, and without `out`, the hidden tests or any history. */
export function openWorkspace(root: string, out: string, options: WorkspaceOptions = {}): Workspace {
  const folders = [makeTemporaryFolder("workspace"), makeTemporaryFolder("snapshots")] as const;
  function close(): void {
    process.off("exit", close);
    for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
  process.on("exit", close);
  try {
    const realOut = existsSync(out) ? realpathSync.native(out) : out;
    return { ...fill(realpathSync.native(root), realOut, options, ...folders), close };
  } catch (error) {
    close();
    throw error;
  }
}
