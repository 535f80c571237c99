// For runners that cannot be asked which files they would run: the adapter lists them, and names each to the runner.

import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { hasMagic } from "glob";
import { UsageError } from "../model/errors.ts";
import type { Launch } from "../runners/runner.ts";
import { relativePath } from "../system/paths.ts";
import { logOnce } from "./log-writer.ts";
import { selectSpecs } from "./settings.ts";

export interface Search {
  /** The paths in the project's own script, and those that the user gave in their place. */
  scripted: string[];
  asked: string[];
  /** The absolute paths of the files that the runner finds for these patterns, or for none. */
  find(patterns: string[]): string[];
  /** The runner passes over this file even where it is named. */
  skips?(file: string): boolean;
}

export function refuseMissing(cwd: string, patterns: readonly string[]): void {
  const missing = patterns.find((each) => !hasMagic(each, { magicalBraces: true }) && !existsSync(resolve(cwd, each)));
  if (missing !== undefined)
    throw new UsageError(`${missing} does not exist in ${cwd}. Give test files, folders or globs after the \`--\`.`);
}

/** Adds the owner files, keeps what this shard or turn asks for, and logs both lists. Paths are relative to the root. */
export function chooseFiles(
  { folder, cwd, settings }: Launch,
  { scripted, asked, find, skips }: Search,
): { all: string[]; selected: string[] } {
  const { root, ownerFiles } = settings;
  const isBelow = (path: string, file: string): boolean => file.startsWith(resolve(cwd, path) + sep);
  const usual = [...find(scripted), ...ownerFiles.map((path) => join(root, path)).filter((file) => isBelow(".", file))];
  const wanted =
    asked.length === 0 ? usual : [...find(asked), ...usual.filter((file) => asked.some((path) => isBelow(path, file)))];
  const specsOf = (files: string[]): { file: string }[] =>
    [...new Set(files)]
      .filter((file) => !skips?.(file))
      .map((file) => relativePath(root, file))
      .sort()
      .map((file) => ({ file }));
  const all = selectSpecs(specsOf([...usual, ...wanted]), { ...settings, shard: undefined, only: undefined });
  const selected = selectSpecs(specsOf(wanted), settings);
  logOnce(folder, { type: "specs", all, selected });
  return { all: all.map((spec) => spec.file), selected: selected.map((spec) => spec.file) };
}
