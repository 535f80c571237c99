import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { globSync } from "glob";
import { configIn, VITEST_WORKSPACES } from "../../collect/detect/configs.ts";
import { atomicWrite } from "../../system/atomic-write.ts";
import { type MockingRunner, SETTINGS, withMocksRestored } from "./restore-mocks.ts";

const FIRST_CONFIG: Record<MockingRunner, [string, string]> = {
  vitest: ["vitest.config.mjs", "export default {\n  test: {},\n};\n"],
  jest: ["jest.config.json", "{}\n"],
};

function projectsOf(root: string, config: string, globs: readonly string[]): string[] {
  const from = (glob: string): string => posix.join(posix.dirname(config), glob.replace(/^!?(<rootDir>\/?)?/, ""));
  const ignore = ["**/node_modules/**", ...globs.filter((glob) => glob.startsWith("!")).map(from)];
  const found = globSync(globs.filter((glob) => !glob.startsWith("!")).map(from), { cwd: root, posix: true, ignore });
  const isProject = (path: string): boolean =>
    statSync(join(root, path)).isDirectory() || /\.([cm]?[jt]s|json)$/.test(path);
  return found.filter((path) => !path.startsWith("..") && isProject(path)).sort();
}

/** Turns on auto-restoring mocks in the runner's config and in those of its projects. Gives a line on each file. */
export function restoreMocks(root: string, runner: MockingRunner): string[] {
  const settings = SETTINGS[runner].join(", ");
  const workspace = runner === "vitest" ? VITEST_WORKSPACES : [];
  const waiting = [".", ...workspace.filter((name) => existsSync(join(root, name)))];
  const done = new Set<string>();
  const said: string[] = [];
  for (const place of waiting) {
    const existing = statSync(join(root, place)).isDirectory() ? configIn(root, place, runner) : place;
    const path = existing ?? posix.join(place, FIRST_CONFIG[runner][0]);
    if (done.has(path)) continue;
    done.add(path);

    const before = existing ? readFileSync(join(root, path), "utf8") : FIRST_CONFIG[runner][1];
    const { text, projects, complete } = withMocksRestored(runner, path, before);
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
