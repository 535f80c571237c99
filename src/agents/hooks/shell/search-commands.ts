import { basename } from "node:path";
import { globMatcher } from "../../../guard/lock/lock-file.ts";
import { byName, parseArguments } from "../../../system/shell/arguments.ts";
import type { Filter } from "../fence.ts";
import { type Call, type Effect, pathIn, type Shell, touch } from "./shell.ts";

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

/** ripgrep's `--glob` and `--type`: a glob with no slash matches at any depth, and `!` excludes. */
export function searchFilter(globs: readonly string[], types: readonly string[] = []): Filter {
  const matcherOf = (glob: string): Filter => {
    const plain = glob.replace(/^!/, "").replace(/^\.?\/|\/$/g, "");
    const anywhere = plain.includes("/") ? plain : `**/${plain}`;
    const file = globMatcher(anywhere || "**");
    const under = globMatcher(`${anywhere}/**`);
    return (path) => file(path) || (glob.startsWith("!") && under(path));
  };
  const excludes = globs.filter((glob) => glob.startsWith("!")).map(matcherOf);
  const includes = [
    ...globs.filter((glob) => !glob.startsWith("!")),
    ...types.map((each) => `*.${TYPES[each] ?? each}`),
  ];
  const wanted = includes.map(matcherOf);
  return (path) => !excludes.some((each) => each(path)) && (wanted.length === 0 || wanted.some((each) => each(path)));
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

const GREP_VALUED = "e f m A B C d regexp file include exclude exclude-dir max-count context";
const RIPGREP_VALUED = `${GREP_VALUED} g t T j M r glob iglob type type-not ignore ignore-dir max-depth replace sort color`;

function search({ name, args, input, shell }: Call): string[] {
  const isGrep = name.endsWith("grep") && name !== "rgrep";
  const { operands, has, values } = parseArguments(args, isGrep ? GREP_VALUED : RIPGREP_VALUED);
  const excludes = values("exclude", "exclude-dir", "ignore", "ignore-dir").map((glob) => `!${glob}`);
  const filter = searchFilter([...values("include", "g", "glob", "iglob"), ...excludes], values("t", "type"));
  if (has("files")) return listLocked(shell, operands, filter);
  const patterns = has("e", "f", "regexp", "file") ? values("e", "regexp") : operands.splice(0, 1);
  touch(shell, "read", [...values("f", "file"), ...(isGrep ? [] : operands)]);
  const recursive = !isGrep || has("r", "R", "recursive", "dereference-recursive") || values("d").includes("recurse");
  const readsPipe = operands.length === 0 && (!recursive || (!isGrep && input.length > 0));
  if (readsPipe || patterns.length + values("f", "file").length === 0) {
    return linesMatching(input, patterns, has("v", "invert-match"));
  }
  touch(shell, recursive ? "read-under" : "read", operands.length > 0 ? operands : ["."], filter);
  if (!has("l", "files-with-matches")) return [];
  const holdsMatch = (path: string): boolean =>
    linesMatching(shell.fence.linesOf(pathIn(shell, path)), patterns, false).length > 0;
  return listLocked(shell, operands, filter).filter(holdsMatch);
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
