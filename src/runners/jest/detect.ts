import { readFileSync } from "node:fs";
import { join } from "node:path";
import { manifestIn } from "../../collect/detect/manifest.ts";
import { firstExisting, LISTS_PROJECTS, withExtensions } from "../config-files.ts";
import type { Detection } from "../runner.ts";

/** In the order in which Jest looks. */
const CONFIGS = withExtensions("jest.config", "js ts mjs mts cjs cts json");

export function findConfig(folder: string): string | undefined {
  return firstExisting(folder, CONFIGS) ?? (manifestIn(folder).jest === undefined ? undefined : "package.json");
}

function hasProjects(root: string): boolean {
  const name = findConfig(root);
  const text = name === "package.json" ? JSON.stringify(manifestIn(root).jest) : name && readFileSync(join(root, name));
  return LISTS_PROJECTS.test(String(text));
}

export const detection: Detection = {
  package: "jest",
  configIn: findConfig,
  projectFiles: /^jest\.config\.\w+$/,
  inTestFiles: /(from|import|require)[\s(]*["']@jest\/globals["']|\bjest\.(mock|fn|spyOn)\(/,
  runsFromRoot: (root, folder) => hasProjects(root) || !findConfig(folder),
  hasOwnPatterns: (folder) => findConfig(folder) !== undefined,
};
