// For runners that cannot be asked which files they would run: we list them, and name each to the runner.

import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { hasMagic } from "glob";
import { UsageError } from "../model/errors.ts";
import type { Launch } from "../runners/runner.ts";
import { relativePath } from "../system/paths.ts";
import { logOnce } from "./log-writer.ts";
import { planSpecs, selectSpecs } from "./settings.ts";

export interface Search {
  /** The paths that the user gave. */
  asked: string[];
  /** The absolute paths of the files that the runner finds for these patterns, or for none. */
  find(patterns: string[]): string[];
  /** The runner passes over this file even where it is named. */
  skips?(file: string): boolean;
}

function firstMissing(cwd: string, patterns: readonly string[]): string | undefined {
  return patterns.find((each) => !hasMagic(each, { magicalBraces: true }) && !existsSync(resolve(cwd, each)));
}

export function refuseMissing(cwd: string, patterns: readonly string[]): void {
  const missing = firstMissing(cwd, patterns);
  if (missing !== undefined)
    throw new UsageError(
      `${missing} does not exist in ${cwd}. Give test files, folders or globs after the \`--\`. For another runner's flags, name it with --runner.`,
    );
}

/** How many of the files fit on one command line, with room for flags. Windows allows 32,767 characters, macOS 1 MB. */
export function countFitting(root: string, files: readonly string[], platform: string = process.platform): number {
  let room = platform === "win32" ? 24_000 : 400_000;
  const over = files.findIndex((file) => {
    room -= root.length + file.length + 4;
    return room < 0;
  });
  return over < 0 ? files.length : Math.max(over, 1);
}

/** Adds the owner files, keeps what this shard or turn asks for, and logs both lists. Paths are relative to the root. */
export function chooseFiles(
  { folder, cwd, settings }: Pick<Launch, "folder" | "cwd" | "settings">,
  { asked, find, skips }: Search,
): { all: string[]; selected: string[] } {
  const { root, ownerFiles } = settings;
  const isBelow = (path: string, file: string): boolean => file.startsWith(resolve(cwd, path) + sep);
  const paths = settings.script?.paths ?? [];
  const scripted = find(paths);
  const strays = ownerFiles.map((path) => join(root, path));
  const usual = [...scripted, ...strays];
  const wanted =
    asked.length === 0 ? usual : [...find(asked), ...usual.filter((file) => asked.some((path) => isBelow(path, file)))];
  const specsOf = (files: string[]): { file: string }[] =>
    [...new Set(files)]
      .filter((file) => !skips?.(file))
      .map((file) => relativePath(root, file))
      .sort()
      .map((file) => ({ file }));
  const own = (files: string[]): { file: string }[] => selectSpecs(specsOf(files), { elsewhere: settings.elsewhere });
  // The runner allows a glob to match nothing, but here the files may only be still to be built.
  const isFault = scripted.length === 0 && (settings.script?.hasUnrun || firstMissing(cwd, paths) !== undefined);
  const filters = isFault ? paths : [];
  const found = { scripted: own(scripted), strays: own(strays), asked: own(wanted), filters };
  const { all, selected, records } = planSpecs(found, settings);
  const count = countFitting(
    root,
    selected.map(({ file }) => file),
  );
  const now = selected.slice(0, count);
  const later = selected.slice(count);
  logOnce(folder, ...records.map((each) => (each.type === "specs" ? { ...each, selected: now, later } : each)));
  const missing = scripted.length > 0 && asked.length === 0 ? firstMissing(cwd, paths) : undefined;
  if (missing !== undefined) {
    const message = `The test script names ${missing}, which does not exist. If a build makes it, run that first.`;
    logOnce(folder, { type: "fault", kind: "run", message });
  }
  return { all: all.map((spec) => spec.file), selected: now.map((spec) => spec.file) };
}
