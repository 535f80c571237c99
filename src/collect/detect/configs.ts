// Where Vitest and Jest keep their settings.
import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { manifestIn } from "./manifest.ts";

export type ConfiguredRunner = "vitest" | "jest";

const named = (stem: string, extensions: string): string[] => extensions.split(" ").map((each) => `${stem}.${each}`);
const VITE_EXTENSIONS = "ts mts cts js mjs cjs";

/** In the order in which each runner looks. */
const CONFIG_NAMES: Record<ConfiguredRunner, string[]> = {
  vitest: [...named("vitest.config", VITE_EXTENSIONS), ...named("vite.config", VITE_EXTENSIONS)],
  jest: named("jest.config", "js ts mjs mts cjs cts json"),
};
export const VITEST_WORKSPACES = named("vitest.workspace", VITE_EXTENSIONS);

/** The file that the runner would read in this folder, as a path from the root. */
export function configIn(root: string, folder: string, runner: ConfiguredRunner): string | undefined {
  const file = CONFIG_NAMES[runner].find((name) => existsSync(join(root, folder, name)));
  const inManifest = runner === "jest" && manifestIn(join(root, folder)).jest !== undefined;
  return file || inManifest ? posix.join(folder, file ?? "package.json") : undefined;
}

/** Whether the root's config lists projects, and so runs the packages' own configs. */
export function hasProjects(root: string, runner: ConfiguredRunner): boolean {
  if (runner === "vitest" && existsAny(root, [...VITEST_WORKSPACES, "vitest.workspace.json"])) return true;
  const file = configIn(root, ".", runner);
  const text = file === "package.json" ? JSON.stringify(manifestIn(root).jest) : file && readFileSync(join(root, file));
  return /\b(projects|workspace)["']?\s*[:,}]/.test(String(text));
}

export function existsAny(folder: string, names: readonly string[]): string | undefined {
  return names.find((name) => existsSync(join(folder, name)));
}
