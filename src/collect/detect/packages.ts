// The projects inside a project: which are packages of its workspace, and which only lie in its folder.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import picomatch from "picomatch";
import { CONFIG_FILE, type Config } from "../../model/config.ts";
import { decodeText } from "../../model/json.ts";
import { isSourcePath } from "../../source/kinds.ts";
import { manifestIn } from "./manifest.ts";
import { DENO_CONFIGS } from "./signs.ts";

export interface Nested {
  /** From the root, with a closing slash. */
  folder: string;
  /** The root's workspace lists it, or it lies where packages usually do. */
  isMember: boolean;
}

const MARKS = new Set(["package.json", CONFIG_FILE, ...DENO_CONFIGS]);
const RUNNER_CONFIG = /^(vitest|jest)\.config\.\w+$/;
const USUAL_PLACES = ["packages/*", "apps/*"];

function textOf(root: string, name: string): string {
  try {
    return decodeText(readFileSync(join(root, name))).replace(/\r\n?/g, "\n");
  } catch {
    return "";
  }
}

/** These files are YAML or JSON with comments, and one list of strings is all that is wanted from each. */
function listIn(text: string, key: string): string[] {
  const [, inline, block] =
    new RegExp(`(?:^|")${key}"?\\s*:[ \\t]*(?:[^[\\n]*\\[([^\\]]*)\\]|.*((?:\\n(?:[ \\t#-].*)?)*))`, "m").exec(text) ??
    [];
  const items = inline?.replace(/\/\/.*/g, "").split(",") ?? block?.match(/(?<=^\s*- ).*/gm) ?? [];
  return items
    .map((item) =>
      item
        .replace(/\s#.*/, "")
        .trim()
        .replace(/^["']|["']$/g, ""),
    )
    .filter(Boolean);
}

function workspaceGlobs(root: string): string[] {
  const { workspaces } = manifestIn(root);
  const listed: unknown = Array.isArray(workspaces) ? workspaces : Object(workspaces).packages;
  return [
    ...(Array.isArray(listed) ? listed.map(String) : []),
    ...listIn(textOf(root, "pnpm-workspace.yaml"), "packages"),
    ...listIn(textOf(root, "lerna.json"), "packages"),
    ...DENO_CONFIGS.flatMap((name) => listIn(textOf(root, name), "(?:workspace|members)")),
  ].map((glob) => glob.replace(/^(!?)\.\/|\/$/g, "$1"));
}

/** Whether a folder is one of those, such as examples/ and fixtures, whose code is not the product. */
export function isAside(folder: string, files: readonly string[], config: Config): boolean {
  if (isSourcePath(`${folder}src/index.js`, { ...config, sources: { exclude: config.sources.exclude } })) return false;
  return !files.some((path) => path.startsWith(folder) && isSourcePath(path, config));
}

export function nestedProjects(root: string, files: readonly string[]): Nested[] {
  const declared = workspaceGlobs(root).filter(Boolean);
  const globs = declared.length > 0 ? declared : USUAL_PLACES;
  const ignore = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const isMember = picomatch(
    globs.filter((glob) => !glob.startsWith("!")),
    { ignore },
  );
  const isMark = (name: string): boolean => MARKS.has(name) || RUNNER_CONFIG.test(name);
  const folders = files.filter((path) => path.includes("/") && isMark(posix.basename(path))).map(posix.dirname);
  return [...new Set(folders)].sort().map((folder) => ({ folder: `${folder}/`, isMember: isMember(folder) }));
}
