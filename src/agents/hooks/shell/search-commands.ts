import { basename, resolve } from "node:path";
import { globMatcher } from "../../../guard/lock/lock-file.ts";
import { relativePath } from "../../../system/paths.ts";
import { type Arguments, byName, parseArguments } from "../../../system/shell/arguments.ts";
import type { Filter, Hidden } from "../fence.ts";
import { forGrep, forRipgrep, standsFor } from "./exclusions.ts";
import { type Call, type Effect, isFolder, offer, pathIn, type Shell, touch } from "./shell.ts";

const TYPES: Record<string, string> = {
  js: "{js,jsx,cjs,mjs,vue}",
  ts: "{ts,tsx,cts,mts}",
  typescript: "{ts,tsx,cts,mts}",
  python: "py",
  rust: "rs",
  ruby: "rb",
  markdown: "md",
  yaml: "{yaml,yml}",
};

/** A glob with no slash matches at any depth. */
function matcherOf(glob: string): Filter {
  const plain = glob.replace(/^!/, "").replace(/\/$/, "");
  const anywhere = plain.includes("/") ? plain.replace(/^\.?\//, "") : `**/${plain || "*"}`;
  // What narrowing writes, for which nothing need be compiled.
  const [, name, under] = /^\*\*(\/[\w./-]+?)(\/\*\*)?$/.exec(anywhere) ?? [];
  if (name) return under ? (path) => `/${path}`.includes(`${name}/`) : (path) => `/${path}`.endsWith(name);
  return globMatcher(anywhere);
}

function foldersOf(path: string): string[] {
  const names = path.split("/");
  return names.slice(1).map((_, at) => names.slice(0, at + 1).join("/"));
}

/**
 * ripgrep's `--glob` and `--type`: `!` excludes, and the last glob that matches decides.
 * `from` leads from where the globs start to the searched folder, and ends in a slash.
 */
export function searchFilter(globs: readonly string[], types: readonly string[] = [], from = ""): Filter {
  const rules = [...types.map((each) => `*.${TYPES[each] ?? each}`), ...globs].map((glob) => ({
    excludes: glob.startsWith("!"),
    matches: matcherOf(glob),
  }));
  const ruleFor = (path: string): { excludes: boolean } | undefined =>
    rules.findLast((rule) => rule.matches(from + path));
  const takesAll = rules.every(({ excludes }) => excludes);
  return (path) => {
    const rule = ruleFor(path);
    return (rule ? !rule.excludes : takesAll) && !foldersOf(path).some((folder) => ruleFor(folder)?.excludes);
  };
}

/** grep matches its globs with base names alone, and also skips a folder that it was given. */
function grepFilter(args: readonly string[], { values }: Arguments, operand: string): Filter {
  const options = args.flatMap((arg, at) => {
    const [, option, glob = args[at + 1] ?? ""] = /^--(include|exclude)(?:=(.*))?$/s.exec(arg) ?? [];
    return option ? { excludes: option === "exclude", matches: matcherOf(glob.includes("/") ? "\uE000" : glob) } : [];
  });
  const skipped = values("exclude-dir").flatMap((glob) => (/\/./.test(glob) ? [] : matcherOf(glob)));
  const given = /[\w-]$/.test(operand) ? [basename(operand)] : [];
  return (path) => {
    if ([...given, ...foldersOf(path)].some((folder) => skipped.some((matches) => matches(folder)))) return false;
    const last = options.findLast(({ matches }) => matches(path));
    return last ? !last.excludes : options[0]?.excludes !== false;
  };
}

/** grep also skips a file or folder that it was given by name. Only a glob that every grep reads alike is believed. */
function isSkippedByGrep({ args, shell }: Call, parsed: Arguments, operand: string): boolean {
  // `--label` would take an exclusion as its value, and a shortened `--include` would undo it.
  if (!/[\w-]$/.test(operand) || args.some((arg) => /^--(lab|inc(?!lude))/.test(arg))) return false;
  const name = basename(operand);
  const isNamedBy = (option: string): boolean =>
    parsed.values(option).some((glob) => /^[\w.*-]+$/.test(glob) && matcherOf(glob)(name));
  if (isFolder(pathIn(shell, operand))) return isNamedBy("exclude-dir");
  return isNamedBy("exclude") && !grepFilter(args, parsed, ".")(name);
}

function ripgrepFilter({ values }: Arguments, operand: string, shell: Shell): Filter {
  const ignored = values("ignore", "ignore-dir").map((glob) => `!${glob}`);
  // No glob matches `..`, so any other name stands in for it.
  const from = relativePath(shell.cwd, resolve(pathIn(shell, operand))).replaceAll("..", "up");
  return searchFilter([...values("g", "glob", "iglob"), ...ignored], values("t", "type"), from && `${from}/`);
}

/** The locked files under these folders, as a command that lists them would print them. */
export function listLocked(shell: Shell, folders: readonly string[], filter: Filter = () => true): string[] {
  return (folders.length > 0 ? folders : ["."]).flatMap((folder) =>
    shell.fence
      .lockedUnder(pathIn(shell, folder))
      .filter(filter)
      .map((path) => (path ? `${folder}/${path}` : folder)),
  );
}

function linesMatching(lines: readonly string[], patterns: readonly string[], invert: boolean): string[] {
  try {
    const wanted = new RegExp(patterns.join("|").replaceAll("\\|", "|"));
    return lines.filter((line) => wanted.test(line) !== invert);
  } catch {
    return [...lines];
  }
}

const GREP_VALUED =
  "e f m A B C d D regexp file include exclude exclude-dir max-count context after-context before-context";
const RIPGREP_VALUED = `${GREP_VALUED} g t T j M r E glob iglob type type-not ignore ignore-dir max-depth max-columns replace sort color`;
const KEEPS_TO_NAMES =
  /^--($|(files-with(out)?-match(es)?|name-only|recursive|(ignore|smart)-case|(word|extended|perl)-regexp|regexp|fixed-strings|include|exclude(-dir)?|i?glob|type(-not)?|hidden|no-(ignore|messages)|null|color|sort|cached|untracked|multiline)(=|$))/;

/** Whether `-l` has the last word: a long option that we do not know may undo it, or take it as its value. */
export function listsNames(args: readonly string[]): boolean {
  return args.every((arg) => !arg.startsWith("--") || KEEPS_TO_NAMES.test(arg));
}

function search(call: Call): string[] {
  const { name, args, input, shell } = call;
  const isGrep = name.endsWith("grep");
  const parsed = parseArguments(args, isGrep ? GREP_VALUED : RIPGREP_VALUED);
  const { operands, has, values } = parsed;
  const patterns = has("files", "e", "f", "regexp", "file") ? values("e", "regexp") : operands.splice(0, 1);
  touch(shell, "read", values("f", "file"));
  const recursive =
    !isGrep ||
    name === "rgrep" ||
    has("r", "R", "recursive", "dereference-recursive") ||
    values("d").includes("recurse");
  const readsPipe = operands.length === 0 && (!recursive || (!isGrep && input.length > 0));
  if (!has("files") && (readsPipe || patterns.length + values("f", "file").length === 0)) {
    return linesMatching(input, patterns, has("v", "invert-match"));
  }
  const places = operands.length > 0 ? operands : ["."];
  const hiddenIn = (place: string): Hidden[] => shell.fence.hiddenUnder(pathIn(shell, place));
  const isHidden = (place: string): boolean => hiddenIn(place)[0]?.path === "";
  const filterFor = (place: string): Filter =>
    isGrep ? grepFilter(args, parsed, place) : ripgrepFilter(parsed, place, shell);
  // A search of nothing but hidden files is no honest search that went too wide.
  // Where `find` or another command gives grep its files, that command is the one to narrow.
  const [program] = shell.narrowing?.step?.words[0] ?? [];
  const canNarrow = recursive || (program?.kind === "text" && program.text === name);
  if (shell.narrowing && canNarrow && (isGrep || name === "rg") && !places.every(isHidden)) {
    const entered = recursive ? places : places.filter((place) => isHidden(place) || !isFolder(pathIn(shell, place)));
    offer(shell, () => (isGrep ? forGrep : forRipgrep)(shell, entered));
  }
  if (has("files")) return places.flatMap((place) => listLocked(shell, [place], filterFor(place)));

  const lists = has("l", "files-with-matches", "files-without-match") || (isGrep && has("L"));
  const onlyNames = lists && recursive && !has("c") && listsNames(args);
  return places.flatMap((place) => {
    if (/^[efr]?grep$/.test(name) && isSkippedByGrep(call, parsed, place)) return [];
    const filter = filterFor(place);
    if (!onlyNames || isHidden(place)) touch(shell, recursive ? "read-under" : "read", [place], filter);
    if (!lists) return [];
    // Our reading of a pattern is only near the program's, so it never decides for a hidden file.
    const hidden = hiddenIn(place);
    const mayBeListed = (path: string): boolean =>
      hidden.some((entry) => standsFor(entry, path)) ||
      linesMatching(shell.fence.linesOf(pathIn(shell, path ? `${place}/${path}` : place)), patterns, false).length > 0;
    return listLocked(shell, [place], (path) => filter(path) && mayBeListed(path));
  });
}

function fd({ args, shell }: Call): string[] {
  const execAt = args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  const { operands, values } = parseArguments(
    execAt === -1 ? args : args.slice(0, execAt),
    "e t d E extension exclude",
  );
  const [pattern = "", ...folders] = operands;
  const excludes = values("E", "exclude").map((glob) => `!${glob}`);
  const listed = listLocked(shell, folders, searchFilter(excludes, values("e", "extension")));
  const found = listed.filter((path) => linesMatching([basename(path)], [pattern], false).length > 0);
  return execAt === -1 ? found : shell.command([...args.slice(execAt + 1), ...found], shell);
}

export const SEARCH_COMMANDS = byName<Effect>({ "grep egrep fgrep zgrep rgrep rg ag ack": search, "fd fdfind": fd });
