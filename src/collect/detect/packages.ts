import { posix } from "node:path";
import picomatch from "picomatch";
import { CONFIG_FILE, type Config } from "../../model/config.ts";
import type { Runner } from "../../runners/runner.ts";
import { isSourcePath } from "../../source/kinds.ts";
import { readWorkspaceGlobs } from "./workspace.ts";

export interface Nested {
  /** From the root, with a closing slash. */
  folder: string;
  /** The root's workspace lists it, or it lies where packages usually do. */
  isMember: boolean;
}

const MARKS = new Set(["package.json", CONFIG_FILE]);
const USUAL_PLACES = ["packages/*", "apps/*"];

function workspaceGlobs(runners: readonly Runner[], root: string): string[] {
  return [
    ...readWorkspaceGlobs(root),
    ...runners.flatMap(({ detection }) => detection.workspaceGlobs?.(root) ?? []),
  ].map((glob) => glob.replace(/^(!?)\.\/|\/$/g, "$1"));
}

/** Whether a folder is one of those, such as examples/ and fixtures, whose code is not the product. */
export function isAside(folder: string, files: readonly string[], config: Config): boolean {
  if (isSourcePath(`${folder}src/index.js`, { ...config, sources: { exclude: config.sources.exclude } })) return false;
  return !files.some((path) => path.startsWith(folder) && isSourcePath(path, config));
}

export function nestedProjects(runners: readonly Runner[], root: string, files: readonly string[]): Nested[] {
  const declared = workspaceGlobs(runners, root).filter(Boolean);
  const globs = declared.length > 0 ? declared : USUAL_PLACES;
  const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const isMember = picomatch(
    globs.filter((glob) => !glob.startsWith("!")),
    { ignore },
  );
  const isMark = (name: string): boolean =>
    MARKS.has(name) || runners.some(({ detection }) => detection.projectFiles?.test(name));
  const folders = files.filter((path) => path.includes("/") && isMark(posix.basename(path))).map(posix.dirname);
  return [...new Set(folders)].sort().map((folder) => ({ folder: `${folder}/`, isMember: isMember(folder) }));
}
