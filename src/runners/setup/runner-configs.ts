import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { globSync } from "glob";
import { type Change, type ConfigLayout, editOptions } from "./config-options.ts";

/** Where a runner keeps its settings, and which of them restore mocks. */
export interface ConfigStyle extends ConfigLayout {
  /** The name of the file that the runner would read in this folder. */
  find(folder: string): string | undefined;
  /** What a folder with no config gets. */
  first: { name: string; text: string };
  mockSettings: string[];
}

export interface ConfigEdit {
  path: string;
  /** Absent where the change leaves the file as it is. */
  text?: string;
  complete: boolean;
}

function projectsOf(root: string, config: string, globs: readonly string[]): string[] {
  const from = (glob: string): string => posix.join(posix.dirname(config), glob.replace(/^!?(<rootDir>\/?)?/, ""));
  const ignore = ["**/node_modules/**", ...globs.filter((glob) => glob.startsWith("!")).map(from)];
  const found = globSync(globs.filter((glob) => !glob.startsWith("!")).map(from), { cwd: root, posix: true, ignore });
  const isProject = (path: string): boolean =>
    statSync(join(root, path)).isDirectory() || /\.([cm]?[jt]s|json)$/.test(path);
  return found.filter((path) => !path.startsWith("..") && isProject(path)).sort();
}

/** What a change makes of the runner's config and of those of its projects. It writes nothing. */
export function editConfigs(root: string, style: ConfigStyle, change: Change, named?: string): ConfigEdit[] {
  const lists = (style.projectLists ?? []).filter((name) => existsSync(join(root, name)));
  const waiting = [named && existsSync(join(root, named)) ? posix.normalize(named) : ".", ...lists];
  const edits: ConfigEdit[] = [];
  for (const place of waiting) {
    const isFolder = statSync(join(root, place)).isDirectory();
    const path = isFolder ? posix.join(place, style.find(join(root, place)) ?? style.first.name) : place;
    if (edits.some((each) => each.path === path)) continue;
    // Not decoded, so that a byte order mark is written back.
    const before = existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : style.first.text;
    const { text, projects, complete } = editOptions(style, path, before, change);
    edits.push({ path, complete, ...(text !== before && { text }) });
    waiting.push(...projectsOf(root, path, projects));
  }
  return edits;
}
