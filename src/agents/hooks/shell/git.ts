import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { LOCK_FILE } from "../../../guard/lock/lock-file.ts";
import { spawnGit } from "../../../system/git.ts";
import { foldersUpFrom, relativePath } from "../../../system/paths.ts";
import { parseArguments } from "../../../system/shell/arguments.ts";
import type { Filter, Mode } from "../fence.ts";
import { forGit } from "./exclusions.ts";
import { patchedFiles } from "./file-commands.ts";
import { wildcard } from "./find.ts";
import { listLocked, listsNames } from "./search-commands.ts";
import { type Call, offer, pathIn, type Shell, touch } from "./shell.ts";

const EXCLUDE = /^:(?:[!^]|\(exclude\))/;
const NAMES_ONLY = "stat shortstat numstat name-only name-status summary raw quiet s no-patch".split(" ");

function topOf(shell: Shell): string {
  return foldersUpFrom(shell.cwd).find((folder) => existsSync(join(folder, ".git"))) ?? shell.cwd;
}

function pathspecFilter(specs: readonly string[]): Filter {
  const matches = (spec: string, path: string): boolean => {
    const plain = spec.replace(EXCLUDE, "").replace(/^\.\/|\/$/g, "");
    return plain === "." || wildcard(plain).test(path) || path.startsWith(`${plain}/`);
  };
  const wanted = specs.filter((spec) => !EXCLUDE.test(spec));
  return (path) =>
    !specs.some((spec) => EXCLUDE.test(spec) && matches(spec, path)) &&
    (wanted.length === 0 || wanted.some((spec) => matches(spec, path)));
}

function touchPathspecs(shell: Shell, mode: Mode, specs: readonly string[]): void {
  if (specs.some((spec) => /^:|[*?]/.test(spec))) touch(shell, mode, ["."], pathspecFilter(specs));
  else touch(shell, mode, specs);
}

function isPathspec(shell: Shell, operand: string): boolean {
  return /^:|[*?]/.test(operand) || existsSync(pathIn(shell, operand));
}

/** Asks git which files these commits change. Only operands are passed on, as an option could make it write. */
function filesShown(shell: Shell, command: string, flags: string[], operands: readonly string[]): string[] {
  const args = [
    command,
    "--name-only",
    "--format=",
    "-z",
    ...flags,
    ...operands.filter((each) => !/^-(?!-$)/.test(each)),
  ];
  return String(spawnGit(shell.cwd, args, { timeout: 5000 }).stdout ?? "").split(/[\0\n]/);
}

/** The command that lists the files of which `command` would show a patch. */
function listingFor(command: string, operands: string[], isCounted: boolean): [string, string[]] {
  if (command !== "format-patch") return [command, operands];
  // Given one commit, it takes those since.
  return ["log", operands.map((each) => (isCounted || each.includes("..") ? each : `${each}..`))];
}

/** Gives the names that it lists, where a hidden file may be among them. */
function showsHistory(command: string, args: readonly string[], shell: Shell): string[] {
  const { operands, has, values } = parseArguments(args, "n o S G L max-count author grep since until");
  const top = { ...shell, cwd: topOf(shell) };
  for (const [, path] of [...operands, ...values("L")].map((each) => /^[^:]*:(?:\d:)?([^!^(].*)$/.exec(each) ?? [])) {
    if (path) touch(path.startsWith(".") ? shell : top, "read", [path]);
  }
  const asksPatch = has("p", "u", "patch", "S", "G");
  const showsPatch = asksPatch || (!/^(log|diff-\w+)$/.test(command) && !has(...NAMES_ONLY));
  if (!(showsPatch || has("name-only", "name-status")) || shell.fence.hiddenUnder(top.cwd).length === 0) return [];
  const named = operands.filter((each) => each !== ".");
  if (showsPatch) touch(shell, "read", named);
  if (command === "cat-file") return [];
  const specs = args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
  if (shell.narrowing) {
    // With exclusions alone, git would keep to the current folder.
    const isWhole = top.cwd !== resolve(shell.cwd) && !specs[0] && !operands.some((each) => isPathspec(shell, each));
    // A patch that silently lacks a file is not the commit.
    if (command !== "format-patch")
      offer(shell, () => ({ words: [...(isWhole ? [":/"] : []), ...forGit(shell, top.cwd).words] }));
    return [];
  }
  const count = values("n", "max-count")[0] ?? args.find((arg) => /^-\d+$/.test(arg))?.slice(1);
  const flags = ["cached", "staged", "all", "full-diff"].flatMap((flag) => (has(flag) ? `--${flag}` : []));
  if (count) flags.push(`--max-count=${count}`);
  const given = specs[0] ? [...operands.slice(0, -specs.length), "--", ...specs] : operands;
  if (command === "diff-tree") flags.push("-r");
  const [lister, revisions] = listingFor(command, given, count !== undefined);
  const files = filesShown(shell, lister, flags, revisions).filter(Boolean);
  if (showsPatch) touch(top, "read", files);
  return showsPatch ? [] : files;
}

/** Gives the hidden files that it may list. */
function grep(args: readonly string[], shell: Shell): string[] {
  const { operands, has } = parseArguments(args, "e f A B C m");
  const given = (has("e", "f") ? operands : operands.slice(1)).filter((each) => isPathspec(shell, each));
  const top = { ...shell, cwd: topOf(shell) };
  const fromTop = (spec: string): string => {
    const path = spec.replace(EXCLUDE, "");
    const whole = /^:(\/|\(top\))/.exec(path)?.[0];
    const place = whole ? join(top.cwd, path.slice(whole.length)) : resolve(shell.cwd, path);
    return (EXCLUDE.test(spec) ? ":!" : "") + (relativePath(top.cwd, place) || ".");
  };
  const wanted = given.filter((each) => !EXCLUDE.test(each));
  // The fence cannot tell what other magic, such as `:(icase)`, would match.
  const specs = (wanted.length > 0 ? given : [".", ...given]).map((each) =>
    /^:\((?!exclude\)|top\))/.test(each) ? "." : fromTop(each),
  );
  touch(shell, "read", wanted);
  offer(shell, () => forGit(shell, top.cwd));
  if (has("l", "L", "files-with-matches", "files-without-match", "name-only") && !has("O") && listsNames(args))
    return listLocked(top, [top.cwd], pathspecFilter(specs));
  touchPathspecs(top, "read-under", specs);
  return [];
}

export function followGit(call: Call): string[] {
  const global = parseArguments(call.args, "C c git-dir work-tree", true);
  const [command = "", ...args] = global.operands;
  const shell = { ...call.shell, cwd: pathIn(call.shell, global.values("C").join("/") || ".") };
  const { operands, has, values } = parseArguments(args, "b B m s source message");
  if (command === "rev-parse" && has("show-toplevel")) return [topOf(shell)];
  if (command === "ls-files") {
    offer(shell, () => forGit(shell, shell.cwd));
    return listLocked(shell, ["."], pathspecFilter(operands)).map((path) => path.slice(2));
  }
  if (command === "grep") return grep(args, shell);
  if (/^(show|diff(-tree|-index|-files)?|log|format-patch|cat-file)$/.test(command))
    return showsHistory(command, args, shell);
  if (command === "mv") return shell.command(["mv", ...args], shell);
  if (command === "rm") touchPathspecs(shell, "write-under", operands);
  else if (command === "blame" || command === "annotate") touch(shell, "read", operands);
  else if (command === "archive") touchPathspecs(shell, "read-under", operands.length > 1 ? operands.slice(1) : ["."]);
  else if (/^(update-index|stash|clean)$/.test(command)) touch(shell, "rewrite", operands);
  else if (command === "checkout" || command === "restore") {
    if (command === "restore" && has("staged", "S") && !has("worktree", "W")) return [];
    const namesCommit = command === "checkout" && operands.length > 1 && args[0] !== "--";
    const [source = namesCommit ? operands[0] : "HEAD"] = values("s", "source").slice(-1);
    const isSwitch =
      command === "checkout" && !args.includes("--") && !existsSync(pathIn(shell, operands.at(-1) ?? ""));
    if (isSwitch) return [];
    // Another commit brings in its own tests. HEAD's put back what was locked, but the lock may be newer than HEAD.
    const guarded = has("p", "patch") ? operands : operands.filter((each) => basename(each) === LOCK_FILE);
    if (source === "HEAD") touchPathspecs(shell, "rewrite", guarded);
    else touchPathspecs(shell, "write-under", operands);
  } else if ((command === "apply" || command === "am") && !has("check", "stat")) {
    const lines = [...call.input, ...operands.flatMap((path) => shell.fence.linesOf(pathIn(shell, path)))];
    touch(shell, "write", patchedFiles(lines));
  }
  return [];
}
