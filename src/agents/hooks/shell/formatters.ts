// Formatters and linters change few of the files that they are given, so only one that is aimed at locked files is refused.
import { readdirSync, statSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import { globMatcher, LOCK_FILE } from "../../../guard/lock/lock-file.ts";
import { slashed } from "../../../system/paths.ts";
import { parseArguments } from "../../../system/shell/arguments.ts";
import { Blocked } from "../fence.ts";
import { expandGlob } from "./expand.ts";
import { type Call, pathIn, type Shell, touch } from "./shell.ts";

const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|ucases|e2e)(\/|$)/;
const SCRIPTS = /\.([cm]?[jt]sx?|vue|svelte)$/;
const FORMATS: Record<string, RegExp> = { black: /\.pyi?$/, stylua: /\.lua$/, eslint: SCRIPTS, oxlint: SCRIPTS };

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
    .find((path) => (FORMATS[name]?.test(path) ?? true) && !matchers.some((matches) => matches(path)));
  if (reached)
    throw new Blocked(`this may rewrite ${reached}, which is locked by ${LOCK_FILE}. Name the files that you changed.`);
}

export function formatter({ name, args, shell }: Call): void {
  const { operands, has, values } = parseArguments(args, "c config ignore-path ignore-pattern ignore");
  const paths = operands.filter((each) => !each.startsWith("!")).flatMap((each) => expandGlob(each, shell));
  touch(shell, "read", paths);
  const writes = /^(black|stylua|deno)$/.test(name) ? !has("check", "diff") : has("write", "w", "fix", "apply");
  if (!writes) return;
  touch(shell, "rewrite", paths);
  const ignored = [
    ...operands.flatMap((each) => (each.startsWith("!") ? each.slice(1) : [])),
    ...values("ignore-pattern", "ignore"),
    ...[`.${name}ignore`, ...values("ignore-path")].flatMap((file) => shell.fence.linesOf(pathIn(shell, file))),
  ];
  for (const path of paths) checkFolder(name, path, shell, ignored);
}
