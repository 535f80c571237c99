import { readdirSync } from "node:fs";
import { escapeGlob, globMatcher } from "../../../guard/lock/lock-file.ts";
import type { Piece, Step, Word } from "../../../system/shell/parse.ts";
import { pathIn, type Shell } from "./shell.ts";

/** Stands for a value that only running the script would give. No file has it in its name. */
export const UNKNOWN = "\uE000";
const MOST_WORDS = 2000;

type Follow = (script: Step[], shell: Shell) => string[];

function valuesOf(piece: Piece, shell: Shell, follow: Follow): string[] {
  if (piece.kind === "text") return [piece.text];
  if (piece.kind === "script") {
    const lines = follow(piece.script, { ...shell });
    return lines.length > 0 ? lines : [UNKNOWN];
  }
  if (piece.name === "PWD") return [shell.cwd];
  return shell.variables.get(piece.name) ?? [process.env[piece.name] ?? UNKNOWN];
}

function expandBraces(pattern: string): string[] {
  const [, before, choices, after] = /^(.*?)(?<!\\)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  if (choices === undefined || pattern.split("{").length > 8) return [pattern];
  return choices.split(",").flatMap((choice) => expandBraces(`${before}${choice}${after}`));
}

export function entriesOf(folder: string): { name: string; isDirectory(): boolean }[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

const unescaped = (pattern: string): string => pattern.replace(/\\(.)/gs, "$1");
const isGlob = (pattern: string): boolean => /[*?[]/.test(pattern.replace(/\\./gs, ""));

function matchesOf(prefix: string, [segment, ...rest]: string[], shell: Shell): string[] {
  if (segment === undefined) return [prefix.slice(0, -1)];
  if (!isGlob(segment)) return matchesOf(`${prefix}${unescaped(segment)}/`, rest, shell);
  const folder = pathIn(shell, prefix || ".");
  // Only locked files matter, so `**` need not walk the disk.
  if (segment === "**") {
    const matches = globMatcher([segment, ...rest].join("/"));
    return shell.fence.lockedUnder(folder).flatMap((path) => (matches(path) ? prefix + path : []));
  }
  const matches = globMatcher(segment);
  return entriesOf(folder)
    .filter(({ name }) => matches(name) && (segment.startsWith(".") || !name.startsWith(".")))
    .flatMap(({ name }) => matchesOf(`${prefix}${name}/`, rest, shell));
}

export function expandGlob(pattern: string, shell: Shell): string[] {
  const found = isGlob(pattern) ? matchesOf("", pattern.split("/"), shell) : [];
  return found.length > 0 ? found : [unescaped(pattern)];
}

/** Every word that this one may become: after variables, substitutions, braces and globs. */
export function expandWord(word: Word, shell: Shell, follow: Follow): string[] {
  let patterns = [""];
  for (const piece of word) {
    const values = valuesOf(piece, shell, follow).flatMap((value) => {
      if (piece.quoted) return escapeGlob(value);
      return piece.kind === "text" ? value : value.trim().split(/\s+/);
    });
    patterns = patterns.flatMap((start) => values.map((value) => start + value)).slice(0, MOST_WORDS);
  }
  return patterns.flatMap(expandBraces).flatMap((pattern) => expandGlob(pattern, shell));
}
