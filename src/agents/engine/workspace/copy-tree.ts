// Copies a working tree as it is now. Unlike a checkout, the copy has no history in which a file that is left out lives on.
import { existsSync, readlinkSync, realpathSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { CACHE } from "../../../guard/checkout/node-modules.ts";
import { copyIgnored, replaceFiles } from "../../../guard/checkout/working-files.ts";
import { tryGit } from "../../../system/git.ts";
import { makeLink } from "../../../system/link.ts";
import { isInside } from "../../../system/paths.ts";
import { statsAt } from "../../../system/stamp.ts";
import { exportCommit } from "./commits.ts";
import { walk } from "./walk.ts";

const LEFT_BY_TOOLS =
  /(^|\/)(\.git|__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.nyc_output|\.coverage|\.eslintcache|[^/]*\.tsbuildinfo|\.aider\.(chat|input|tags)[^/]*|\.DS_Store|reports\/proofline|agent\/(events\.jsonl|\.running-[^/]+))(\/|$)/;
const MANIFESTS = ["package.json", "deno.json", "deno.jsonc"];

/** Packages are lent, not copied. A fixture's folder of the same name is a folder like any other. */
function isInstalled(top: string, path: string): boolean {
  const [, folder = "", name] = /^(.*?\/)??(node_modules|\.?venv)(?:\/|$)/.exec(path) ?? [];
  if (name === undefined) return false;
  if (name !== "node_modules") return existsSync(join(top, folder, name, "pyvenv.cfg"));
  return folder === "" || MANIFESTS.some((manifest) => existsSync(join(top, folder, manifest)));
}

/**
 * What tests and agents leave behind. It is nobody's change, and it is wiped before it can sway a gate. `isByProduct` will
 * not do for that: it takes in installed packages, which must stay and be watched, and any fixture named like them.
 */
export function isLeftByTools(path: string): boolean {
  return LEFT_BY_TOOLS.test(path) || CACHE.test(/(?:^|\/)node_modules\/([^/]+)$/.exec(path)?.[1] ?? "");
}

/**
 * Tracked or not, but not ignored, submodules' files included. Outside git, all files. Unlike `listFiles`, which looks for
 * source, it asks git: a copy also needs the links, and the files that are tracked though a .gitignore names them.
 */
export function listOwnFiles(top: string): string[] {
  const listed = tryGit(top, ["ls-files", "--cached", "--others", "--exclude-standard", "-t", "-z"])?.split("\0");
  // Another run's report is no part of the project. Git marks what is untracked with "? ".
  const reports = listed?.flatMap((entry) => /^(\? .+\/)agent\/events\.jsonl$/.exec(entry)?.[1] ?? []) ?? [];
  const paths = (listed ?? [])
    .filter((entry) => !reports.some((folder) => entry.startsWith(folder)))
    .map((entry) => entry.slice(2).replace(/\/$/, ""));
  if (listed === undefined) {
    walk(top, (path, stats) => {
      if (!stats.isDirectory()) paths.push(path);
      return !isInstalled(top, path) && !isLeftByTools(path);
    });
  }
  return [...new Set(paths)]
    .filter((path) => path !== "" && !isInstalled(top, path) && !isLeftByTools(path))
    .flatMap((path) => {
      const stats = statsAt(join(top, path));
      if (stats?.isFile() || stats?.isSymbolicLink()) return path;
      const isRepository = stats?.isDirectory() && existsSync(join(top, path, ".git"));
      return isRepository ? listOwnFiles(join(top, path)).map((inner) => `${path}/${inner}`) : [];
    });
}

/** Where the copied link would lead from its place in the working tree. */
function targetOf(place: string, copied: string): string {
  const target = resolve(dirname(place), readlinkSync(copied));
  return existsSync(target) ? realpathSync.native(target) : target;
}

/**
 * Gives the places outside `top` to which links of the copy lead. One into the working tree now leads into the copy.
 * With a `commit`, its files stand in for all but the ignored ones and those of submodules.
 */
export function copyTree(top: string, copy: string, leavesOut: (path: string) => boolean, commit?: string): string[] {
  const submodules = commit === undefined ? undefined : exportCommit(top, commit, copy, leavesOut);
  const isWanted = (path: string): boolean => submodules?.some((folder) => path.startsWith(`${folder}/`)) ?? true;
  replaceFiles(
    top,
    listOwnFiles(top).filter((path) => isWanted(path) && !leavesOut(path)),
    copy,
  );
  if (existsSync(join(top, ".git"))) copyIgnored(top, copy, true);
  const linked: string[] = [];
  walk(copy, (path, stats) => {
    const file = join(copy, path);
    // Another run's folder may quote its hidden tests.
    const isLeftOut = stats.isDirectory()
      ? path.split("/").at(-1) === "agent" && existsSync(join(file, "events.jsonl"))
      : leavesOut(path);
    if (isLeftByTools(path) || isLeftOut) rmSync(file, { recursive: true, force: true });
    else if (stats.isSymbolicLink()) {
      const target = targetOf(join(top, path), file);
      const moved = isInside(top, target) ? join(copy, relative(top, target)) : target;
      // One to a folder above would lead to all that is left out.
      if (moved === target && isInside(target, top)) {
        rmSync(file);
        return false;
      }
      if (moved === target) linked.push(target);
      if (moved === resolve(dirname(file), readlinkSync(file))) return false;
      rmSync(file);
      makeLink(moved, file, target);
    }
    return true;
  });
  return linked;
}
