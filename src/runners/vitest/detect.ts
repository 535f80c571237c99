import { readFileSync } from "node:fs";
import { join } from "node:path";
import { firstExisting, LISTS_PROJECTS, withExtensions } from "../config-files.ts";
import type { Detection } from "../runner.ts";

const EXTENSIONS = "ts mts cts js mjs cjs";
/** In the order in which Vitest looks. */
const CONFIGS = [...withExtensions("vitest.config", EXTENSIONS), ...withExtensions("vite.config", EXTENSIONS)];
export const WORKSPACES = withExtensions("vitest.workspace", EXTENSIONS);

export const findConfig = (folder: string): string | undefined => firstExisting(folder, CONFIGS);

function configSays(folder: string, pattern: RegExp): boolean {
  const name = findConfig(folder);
  return name !== undefined && pattern.test(readFileSync(join(folder, name), "utf8"));
}

export const detection: Detection = {
  package: "vitest",
  configIn(folder) {
    const name = findConfig(folder);
    return name?.startsWith("vitest") || configSays(folder, /\bvitest\b/) ? name : firstExisting(folder, WORKSPACES);
  },
  projectFiles: /^vitest\.config\.\w+$/,
  inTestFiles: /(from|import|require)[\s(]*["']vitest["']/,
  runsFromRoot: (root, folder) =>
    firstExisting(root, [...WORKSPACES, "vitest.workspace.json"]) !== undefined ||
    configSays(root, LISTS_PROJECTS) ||
    !findConfig(folder),
  hasOwnPatterns: (folder) => findConfig(folder) !== undefined,
};
