// The kinds of tool that the agents share. Their fields differ, and Copilot puts its own under Claude Code's tool names.
import { isAbsolute, sep } from "node:path";
import { quoted } from "../../../system/shell/quote.ts";
import type { Call, FileCall, SearchCall } from "../events.ts";
import { patchedFiles } from "../patch.ts";
import { type Fields, type Tool, type ToolUse, textIn } from "./dialect.ts";

export const SCRIPT_FIELDS = ["command", "cmd"];
const FILE_FIELDS = [
  "file_path",
  "path",
  "filePath",
  "notebook_path",
  "absolute_path",
  "target_file",
  "target_notebook",
];

export function pathFrom(cwd: string, given = "."): string {
  if (given.startsWith("file://")) return process.getBuiltinModule("node:url").fileURLToPath(given);
  const path = given.replace(/^~(?=[/\\]|$)/, () => process.getBuiltinModule("node:os").homedir());
  return isAbsolute(path) ? path : `${cwd}${sep}${path}`;
}

export function textsOf(value: unknown): string[] {
  return [value].flat().filter((each): each is string => typeof each === "string" && each !== "");
}

/** The part of a glob before its first folder or name with a wildcard. */
export function fixedPartOf(glob: string): string {
  return glob.replace(/[^/]*[*?[{].*$/s, "") || ".";
}

function foldersOf({ input, cwd }: ToolUse): string[] {
  const given = ["path", "paths", "dir_path", "file_path", "target_directory", "relative_path"];
  const folders = given.flatMap((field) => textsOf(input[field]));
  return (folders.length > 0 ? folders : ["."]).map((each) => pathFrom(cwd, each));
}

export const touchesNothing: Tool = () => [];

export const shell: Tool = ({ tool, input, cwd }) => {
  const words = Array.isArray(input.command) ? input.command.map((word) => quoted(String(word), false)) : undefined;
  const script = words?.join(" ") ?? textIn(input, ...SCRIPT_FIELDS);
  if (script === undefined && input.command !== "") throw new Error(`the ${tool} call has no "command"`);
  const folder = textIn(input, "workdir", "working_directory", "dir_path", "directory", "cwd");
  const powershell = /^powershell$/i.test(tool);
  return [
    { kind: "shell", script: script ?? "", cwd: folder ? pathFrom(cwd, folder) : cwd, powershell, canNarrow: !words },
  ];
};

/** Text that is typed into a shell which is open already. */
export function typesInto(field: string): Tool {
  return ({ input, cwd }) => [{ kind: "shell", script: textIn(input, field) ?? "", cwd, canNarrow: false }];
}

export function oneFile(kind: FileCall["kind"]): Tool {
  return ({ tool, input, cwd }) => {
    const paths = FILE_FIELDS.flatMap((field) => textIn(input, field) ?? []);
    if (paths.length === 0) throw new Error(`the ${tool} call has no "file_path"`);
    return paths.map((path) => ({ kind, path: pathFrom(cwd, path) }));
  };
}

function patchIn(input: Fields): FileCall[] {
  return ["command", "input", "patch", "patchText"].flatMap((field) => textsOf(input[field]).flatMap(patchedFiles));
}

/** A patch, or a change to one named file. An editor tool may also be asked just to `view`. */
export const edit: Tool = (use) => {
  const patched = patchIn(use.input).map(({ kind, path }) => ({ kind, path: pathFrom(use.cwd, path) }));
  if (patched.length > 0 && !FILE_FIELDS.some((field) => use.input[field])) return patched;
  return [...patched, ...oneFile(use.input.command === "view" ? "read" : "write")(use)];
};

const PRINTS: Record<string, SearchCall["prints"]> = { files_with_matches: "names", count: "counts" };

/** A search by ripgrep. `usual` is its `output_mode` where none is given. */
export function grep(usual: string, globsOf: (glob: string) => string[]): Tool {
  return (use) => {
    const { input, cwd } = use;
    const glob = textIn(input, "glob", "include_pattern", "includePattern", "include");
    const prints = input.names_only === true ? "names" : (PRINTS[textIn(input, "output_mode") ?? usual] ?? "lines");
    const search = { cwd, globs: glob ? globsOf(glob) : [], types: textsOf(input.type), prints };
    const folders = foldersOf(use);
    return folders.map((path): Call => ({ kind: "search", path, ...search, canNarrow: folders.length === 1 }));
  };
}

/** It gives names only, which the lock lists anyway. So only a search aimed at hidden files is refused. */
export const glob: Tool = (use) => {
  const fixedPart = fixedPartOf(textIn(use.input, "pattern", "glob_pattern") ?? "");
  return foldersOf(use).map((folder) => ({ kind: "read", path: pathFrom(folder, fixedPart) }));
};
