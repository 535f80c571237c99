// What the everyday file commands do with their arguments. PowerShell's are under their lower-case names.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { byName, parseArguments } from "../../../system/shell/arguments.ts";
import { patchedFiles as filesOfPatch } from "../patch.ts";
import { type Call, type Effect, isFolder, pathIn, type Shell, touch } from "./shell.ts";

const operandsOf = ({ args }: Call, valued?: string): string[] => parseArguments(args, valued).operands;

/** The rule for a command that we do not know: whatever file it is given, it may show. */
export function readsOperands({ args, input, shell }: Call): string[] {
  const named = args.map((arg) => arg.replace(/^(--?[\w-]+=|@|file:\/\/)/, ""));
  touch(shell, "read", named);
  touch(shell, "write", parseArguments(args, "output outfile").values("output", "outfile"));
  // It may be a filter, such as `sort` or `head`, in a pipe of names.
  return [...input];
}

/** Where each source lands, for `cp`, `mv` and their kin. */
function placements({ name, args, shell }: Call): [from: string, to: string][] {
  const valued = name === "rsync" ? "e exclude include filter" : "t target-directory S m o g";
  const { operands, values, has } = parseArguments(args, valued);
  const [folder] = values("t", "target-directory");
  const target = folder ?? (operands.length > 1 ? operands.pop() : ".") ?? ".";
  const into = !has("T", "no-target-directory") && (target.endsWith("/") || isFolder(pathIn(shell, target)));
  const onlyContents = (source: string): boolean => name === "rsync" && source.endsWith("/");
  return operands.map((from) => [from, into && !onlyContents(from) ? `${target}/${basename(from)}` : target]);
}

function overwrite(shell: Shell, from: string, to: string): void {
  if (!isFolder(pathIn(shell, from))) touch(shell, "write", [to]);
  else touch(shell, "write-under", [to], (path) => existsSync(join(pathIn(shell, from), path)));
}

/** The files that a unified diff names. */
export function patchedFiles(lines: readonly string[]): string[] {
  const named = lines.flatMap((line) => /^(?:\+\+\+|---|rename from|rename to) ([^\t\r]+)/.exec(line)?.[1] ?? []);
  return named.flatMap((path) => [path, path.replace(/^[^/]+\//, "")]);
}

/** For `sed` and `awk`, whose first operand is a program unless an option gave one. */
function streamEditor(call: Call, valued: string, inPlace: boolean): string[] {
  const { operands, has, values } = parseArguments(call.args, valued);
  const files = has("e", "f", "expression", "file") ? operands : operands.slice(1);
  touch(call.shell, "read", [...files, ...values("f", "file")]);
  if (inPlace) touch(call.shell, "write", files);
  return [...call.input];
}

function tar({ args: [first = "", ...rest], shell }: Call): void {
  const args = [first.startsWith("-") ? first : `-${first}`, ...rest];
  const { operands, has, values } = parseArguments(args, "f file C directory exclude");
  const inside = { ...shell, cwd: pathIn(shell, values("C", "directory")[0] ?? ".") };
  const excluded = values("exclude").map((each) => each.replace(/^\.\/|\/\**$/g, ""));
  if (has("x", "extract")) touch(inside, "rewrite", [".", ...operands]);
  else if (!has("t", "list")) {
    touch(inside, "read-under", operands, (path) => !excluded.some((each) => `/${path}/`.includes(`/${each}/`)));
    touch(shell, "write", values("f", "file"));
  }
}

export const FILE_COMMANDS = byName<Effect>({
  // These see names and sizes, never content.
  "test [ [[ case stat du tree basename which type true false : mkdir rmdir test-path": () => {},
  wc: ({ args, shell }) => touch(shell, "read", parseArguments(args, "files0-from").values("files0-from")),
  "ls dir get-childitem": (call) => {
    const operands = operandsOf(call);
    const inside = (folder: string): string[] => call.shell.fence.lockedUnder(pathIn(call.shell, folder));
    return (operands.length > 0 ? operands : ["."]).flatMap((each) =>
      isFolder(pathIn(call.shell, each)) ? inside(each).map((path) => path.split("/")[0] as string) : each,
    );
  },
  "cat get-content": (call) => {
    touch(call.shell, "read", operandsOf(call));
    return [...call.input, ...operandsOf(call).flatMap((path) => call.shell.fence.linesOf(pathIn(call.shell, path)))];
  },
  "rm unlink shred trash trash-put rimraf del del-cli remove-item": (call) =>
    touch(call.shell, "write-under", operandsOf(call)),
  "tee sponge touch truncate dos2unix unix2dos set-content add-content clear-content out-file new-item": (call) => {
    touch(call.shell, "write", operandsOf(call, "s size r reference d t"));
    return [...call.input];
  },
  "vi vim nvim ex ed nano emacs": (call) => touch(call.shell, "write", operandsOf(call, "c")),
  "chmod chown chgrp chattr": (call) => touch(call.shell, "rewrite", operandsOf(call)),
  "gzip bzip2 xz": ({ args, shell }) => {
    const { operands, has } = parseArguments(args);
    touch(shell, "read-under", operands);
    if (!has("c", "k", "stdout", "keep")) touch(shell, "write-under", operands);
  },
  "cp install rsync scp copy-item": (call) => {
    for (const [from, to] of placements(call)) {
      touch(call.shell, "read-under", [from]);
      if (call.args.includes("--delete")) touch(call.shell, "write-under", [to]);
      overwrite(call.shell, from, to);
    }
  },
  "mv move-item rename-item": (call) => {
    for (const [from, to] of placements(call)) {
      touch(call.shell, "write-under", [from]);
      overwrite(call.shell, from, to);
    }
  },
  ln: (call) => {
    const { shell } = call;
    const symbolic = parseArguments(call.args).has("s", "symbolic");
    for (const [from, to] of placements(call)) {
      touch(shell, "write", [to]);
      const link = pathIn(shell, to);
      const target = pathIn(symbolic ? { ...shell, cwd: dirname(link) } : shell, from);
      touch(shell, "read", [from, target]);
      shell.links.set(link, target);
    }
  },
  dd: ({ args, shell }) => {
    for (const arg of args) if (/^[io]f=/.test(arg)) touch(shell, arg[0] === "i" ? "read" : "write", [arg.slice(3)]);
  },
  "sed gsed yq": (call) =>
    streamEditor(
      call,
      "e f expression file",
      call.args.some((arg) => /^(-[nErsuz]*[iI]|--in-place)/.test(arg)),
    ),
  "awk gawk mawk": (call) => {
    const written = call.args.flatMap((arg) => [...arg.matchAll(/>\s*"([^"]+)"/g)].map((match) => match[1]));
    touch(call.shell, "write", written);
    return streamEditor(call, "f v F i", /\binplace\b/.test(call.args.join(" ")));
  },
  "sort curl wget": (call) => {
    touch(call.shell, "write", parseArguments(call.args, "o O output-document").values("o", "O", "output-document"));
    return readsOperands(call);
  },
  patch: ({ args, input, shell }) => {
    const { operands, values, has } = parseArguments(args, "i input p d o");
    const diffs = [...values("i", "input"), ...operands.slice(1)];
    const lines = [...input, ...diffs.flatMap((path) => shell.fence.linesOf(pathIn(shell, path)))];
    if (!has("dry-run")) touch(shell, "write", operands.length > 0 ? operands.slice(0, 1) : patchedFiles(lines));
  },
  "apply_patch applypatch": ({ args, input, shell }) => {
    for (const { kind, path } of filesOfPatch([...args, ...input].join("\n")))
      touch(shell, kind === "remove" ? "write-under" : "write", [path]);
  },
  "diff zip 7z": (call) => touch(call.shell, "read-under", operandsOf(call, "x")),
  unzip: ({ args, shell }) => touch(shell, "rewrite", parseArguments(args, "d").values("d")),
  tar,
});
