// Formatters and linters change few of the files that they are given, so only one that is aimed at locked files is refused.
import { readdirSync, statSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import { globMatcher, LOCK_FILE } from "../../../guard/lock/lock-file.ts";
import { slashed } from "../../../system/paths.ts";
import { type Arguments, byName, parseArguments } from "../../../system/shell/arguments.ts";
import { Blocked } from "../fence.ts";
import { expandGlob } from "./expand.ts";
import { type Call, pathIn, type Shell, touch } from "./shell.ts";

const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|ucases|e2e)(\/|$)/;
const SCRIPTS = /\.([cm]?[jt]sx?|vue|svelte)$/;

interface Formatter {
  writes(given: Arguments): boolean;
  /** The files of a folder that it takes. By default, all. */
  formats?: RegExp;
  /** Its own options that take a value. */
  valued?: string;
}

const PYTHON = /\.pyi?$/;
const ifAsked = ({ has }: Arguments): boolean => has("write", "w", "fix", "fix-only", "apply");
const unlessChecking = ({ has }: Arguments): boolean => !has("check", "check-only", "diff", "list-different");
const GO: Formatter = { writes: ifAsked, formats: /\.go$/, valued: "r" };

const FORMATTERS = new Map(
  byName<Formatter>({
    "prettier biome": { writes: ifAsked },
    "eslint oxlint": { writes: ifAsked, formats: SCRIPTS },
    "oxfmt deno": { writes: unlessChecking },
    dprint: { writes: ({ operands }) => operands[0] === "fmt" },
    stylua: { writes: unlessChecking, formats: /\.lua$/ },
    black: { writes: unlessChecking, formats: PYTHON },
    isort: { writes: (given) => unlessChecking(given) && !given.has("c"), formats: PYTHON, valued: "profile" },
    ruff: {
      writes: (given) => unlessChecking(given) && (given.operands[0] === "format" || ifAsked(given)),
      formats: PYTHON,
    },
    pyupgrade: { writes: () => true, formats: PYTHON },
    "autopep8 autoflake yapf": { writes: ({ has }) => has("i", "in-place"), formats: PYTHON },
    "gofmt gofumpt goimports": GO,
  }),
);

export const FORMATTER_NAMES = [...FORMATTERS.keys()].filter((name) => name !== "deno");

/** Not the whole project, nor a folder of source with a locked test here and there. */
function isOfTests(word: string, folder: string, locked: string[]): boolean {
  if (locked.some((path) => basename(path) === LOCK_FILE)) return false;
  if (TEST_FOLDER.test(basename(folder)) || (!/^[/~]/.test(word) && TEST_FOLDER.test(word))) return true;
  return new Set(locked.map((path) => path.split("/")[0])).size * 2 > readdirSync(folder).length;
}

/** `ignored` are patterns as in .gitignore. */
function checkFolder(name: string, word: string, shell: Shell, ignored: string[]): void {
  const folder = resolve(pathIn(shell, word));
  const locked = shell.fence.lockedUnder(folder).filter(Boolean);
  if (locked.length === 0 || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  if (!isOfTests(word, folder, locked)) return;
  const matchers = ignored
    .map((each) => each.trim().replace(/^\.?\/|\/$/g, ""))
    .flatMap((each) => (each ? [each, `${each}/**`, `**/${each}`, `**/${each}/**`] : []))
    .map((glob) => globMatcher(glob));
  const reached = locked
    .map((path) => slashed(relative(shell.cwd, `${folder}/${path}`)))
    .find((path) => (FORMATTERS.get(name)?.formats?.test(path) ?? true) && !matchers.some((matches) => matches(path)));
  if (reached)
    throw new Blocked(`this may rewrite ${reached}, which is locked by ${LOCK_FILE}. Name the files that you changed.`);
}

export function formatter({ name, args, shell }: Call): void {
  const tool = FORMATTERS.get(name) as Formatter;
  const given = parseArguments(args, `config ignore-path ignore-pattern ignore ${tool.valued ?? "c"}`);
  const { operands, has, values } = given;
  const paths = operands.filter((each) => !each.startsWith("!")).flatMap((each) => expandGlob(each, shell));
  // Go's print each file whole, unless they are to list it or write it. ESLint quotes code only in other formats.
  if (tool === GO ? has("d") : name !== "eslint" || has("f", "format")) touch(shell, "read", paths);
  else if (tool === GO && !has("l", "w")) touch(shell, "read-under", paths, (path) => path.endsWith(".go"));
  if (!tool.writes(given)) return;
  touch(shell, "rewrite", paths);
  const ignored = [
    ...operands.flatMap((each) => (each.startsWith("!") ? each.slice(1) : [])),
    ...values("ignore-pattern", "ignore"),
    ...[`.${name}ignore`, ...values("ignore-path")].flatMap((file) => shell.fence.linesOf(pathIn(shell, file))),
  ];
  for (const path of paths) checkFolder(name, path, shell, ignored);
}
