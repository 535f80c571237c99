// How each program that searches is told to leave the hidden files out.
import { statSync } from "node:fs";
import { basename, isAbsolute, join, posix, resolve } from "node:path";
import { isInside, relativePath } from "../../../system/paths.ts";
import type { Fence, Hidden } from "../fence.ts";
import { entriesOf } from "./expand.ts";
import { type Exclusion, pathIn, type Shell } from "./shell.ts";

const END_OF_OPTIONS = /^--$/;
/** A search may start at the top of the disk, and the hook must still answer at once. */
const MOST_FOLDERS = 2000;

/** Each program has its own way to escape, and some tools split a glob at a space. A star suits them all. */
const globOf = (path: string): string => path.replace(/[^\w./-]+/g, "*");

export function standsFor({ kind, path }: Hidden, file: string): boolean {
  if (kind === "ending") return file.endsWith(path.slice(1));
  return path === "" || `${file}/`.startsWith(`${path}/`);
}

/** What is not hidden under the folder, and yet ends in one of these paths. */
function findNamesake(top: string, hidden: readonly Hidden[], endings: readonly string[]): string | undefined {
  const names = new Set(endings.map((ending) => basename(ending)));
  const folders = names.size > 0 ? [""] : [];
  const wantsFolders = hidden.length > 0 && hidden.every(({ kind }) => kind !== "file");
  for (const folder of folders) {
    // As `find` knows, a folder with two links has no folder in it. That spares listing most files.
    if (wantsFolders && folder && statSync(join(top, folder), { throwIfNoEntry: false })?.nlink === 2) continue;
    for (const entry of entriesOf(join(top, folder))) {
      if (!entry.isDirectory() && !names.has(entry.name)) continue;
      const path = folder + entry.name;
      if (/^(node_modules|\.git)$/.test(entry.name) || hidden.some((each) => standsFor(each, path))) continue;
      if (endings.some((ending) => `/${path}`.endsWith(`/${ending}`))) return path;
      if (entry.isDirectory() && folders.length < MOST_FOLDERS) folders.push(`${path}/`);
    }
  }
  return undefined;
}

function together(parts: readonly Exclusion[], before?: RegExp): Exclusion {
  const words = [...new Set(parts.flatMap((part) => part.words))];
  return { words, before, alsoOmits: parts.find((part) => part.alsoOmits)?.alsoOmits };
}

/** Globs for ripgrep that match the end of a path, however the searched folder is spelled. */
export function looseGlobs(folder: string, cwd: string, fence: Fence): Exclusion {
  const hidden = fence.hiddenUnder(folder);
  // ripgrep takes the current folder off a path before it tries a glob.
  const from = relativePath(folder, cwd);
  const start = from && isInside(folder, cwd) ? `${from}/` : "";
  const ends = hidden.map(({ kind, path }) => ({
    kind,
    path: (path.startsWith(start) ? path.slice(start.length) : path) || basename(folder),
  }));
  const words = ends.map(({ kind, path }) => `!**/${globOf(path)}${kind === "folder" ? "/**" : ""}`);
  const endings = ends.flatMap(({ kind, path }) => (kind === "ending" ? [] : path));
  return { words, alsoOmits: findNamesake(folder, hidden, endings) };
}

export function forRipgrep(shell: Shell, places: readonly string[]): Exclusion {
  const parts = places.map((place): Exclusion => {
    const folder = pathIn(shell, place);
    if (isAbsolute(place) || /^~|\.\.|\/[./]/.test(place)) return looseGlobs(folder, shell.cwd, shell.fence);
    const exact = ({ kind, path }: Hidden): string =>
      kind === "ending" ? `!${path}` : `!/${globOf(posix.join(place, path, "."))}${kind === "folder" ? "/**" : ""}`;
    return { words: shell.fence.hiddenUnder(folder).map(exact) };
  });
  const { words, ...rest } = together(parts, END_OF_OPTIONS);
  return { ...rest, words: words.map((glob) => `--glob=${glob}`) };
}

export function forGrep(shell: Shell, places: readonly string[]): Exclusion {
  const found = places.map((place) => ({ place, hidden: shell.fence.hiddenUnder(pathIn(shell, place)) }));
  const named = found.flatMap(({ place, hidden }) =>
    hidden.map(({ kind, path }) => ({ kind, name: basename(path || place) })),
  );
  const words = named.map(({ kind, name }) => `--exclude${kind === "folder" ? "-dir" : ""}=${globOf(name)}`);
  const endings = named.flatMap(({ kind, name }) => (kind === "ending" ? [] : name));
  const parts = found.map(({ place, hidden }): Exclusion => {
    if (hidden[0]?.path !== "" && endings.includes(basename(place))) return { words, alsoOmits: place };
    const other = findNamesake(pathIn(shell, place), hidden, endings);
    return { words, alsoOmits: other && posix.join(place, other) };
  });
  return together(parts, END_OF_OPTIONS);
}

export function forGit(shell: Shell, folder: string): Exclusion {
  const fromHere = ({ path }: Hidden): string => relativePath(resolve(shell.cwd), resolve(folder, path)) || ".";
  return { words: shell.fence.hiddenUnder(folder).map((entry) => `:(exclude)${globOf(fromHere(entry))}`) };
}

export function forFind(shell: Shell, starts: readonly string[]): Exclusion {
  const patterns = starts.flatMap((start) =>
    shell.fence
      .hiddenUnder(pathIn(shell, start))
      .filter(({ path }) => path !== "")
      .map(({ kind, path }) => `${globOf(`${start.replace(/\/$/, "")}/${path}`)}${kind === "folder" ? "/*" : ""}`),
  );
  return { words: patterns.flatMap((pattern) => ["-not", "-path", pattern]), before: /^(-\w\w|[(!])/ };
}
