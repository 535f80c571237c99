import { existsSync } from "node:fs";
import { join } from "node:path";

/** Whether a config's text lists projects, and so runs the packages' own configs. */
export const LISTS_PROJECTS = /\b(projects|workspace)["']?\s*[:,}]/;

export const withExtensions = (stem: string, extensions: string): string[] =>
  extensions.split(" ").map((each) => `${stem}.${each}`);

export function firstExisting(folder: string, names: readonly string[]): string | undefined {
  return names.find((name) => existsSync(join(folder, name)));
}
