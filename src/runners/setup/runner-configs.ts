import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { globSync } from "glob";
import { atomicWrite } from "../../system/atomic-write.ts";
import { type ConfigStyle, withMocksRestored } from "./restore-mocks.ts";

function projectsOf(root: string, config: string, globs: readonly string[]): string[] {
  const from = (glob: string): string => posix.join(posix.dirname(config), glob.replace(/^!?(<rootDir>\/?)?/, ""));
  const ignore = ["**/node_modules/**", ...globs.filter((glob) => glob.startsWith("!")).map(from)];
  const found = globSync(globs.filter((glob) => !glob.startsWith("!")).map(from), { cwd: root, posix: true, ignore });
  const isProject = (path: string): boolean =>
    statSync(join(root, path)).isDirectory() || /\.([cm]?[jt]s|json)$/.test(path);
  return found.filter((path) => !path.startsWith("..") && isProject(path)).sort();
}

/** Turns on auto-restoring mocks in the runner's config and in those of its projects. Gives a line on each file. */
export function restoreMocks(root: string, style: ConfigStyle): string[] {
  const settings = style.mockSettings.join(", ");
  const waiting = [".", ...(style.projectLists ?? []).filter((name) => existsSync(join(root, name)))];
  const done = new Set<string>();
  const said: string[] = [];
  for (const place of waiting) {
    const isFolder = statSync(join(root, place)).isDirectory();
    const path = isFolder ? posix.join(place, style.find(join(root, place)) ?? style.first.name) : place;
    const existing = existsSync(join(root, path));
    if (done.has(path)) continue;
    done.add(path);

    const before = existing ? readFileSync(join(root, path), "utf8") : style.first.text;
    const { text, projects, complete } = withMocksRestored(style, path, before);
    if (text !== before) {
      atomicWrite(join(root, path), text);
      said.push(`${existing ? "Changed" : "Wrote"} ${path}: turned on ${settings}.`);
    }
    if (!complete) said.push(`Part of ${path} could not be edited safely. Set ${settings} to true there yourself.`);
    else if (text === before) said.push(`Kept ${path}: it restores mocks already.`);
    waiting.push(...projectsOf(root, path, projects));
  }
  return said;
}
