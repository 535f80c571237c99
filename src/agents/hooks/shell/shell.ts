import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, sep } from "node:path";
import type { Step } from "../../../system/shell/parse.ts";
import type { Fence, Filter, Mode } from "../fence.ts";

/** The words that would keep one command away from hidden files. */
export interface Exclusion {
  words: string[];
  /** They go before the command's first word that matches, or else after its last. */
  before?: RegExp;
  /** A file or folder that is not hidden, and that they would leave out too. */
  alsoOmits?: string;
}

/** What is known of a shell while its script is followed. Nothing is run. */
export interface Shell {
  fence: Fence;
  cwd: string;
  /** A loop's variable has several values. */
  variables: Map<string, string[]>;
  /** Symlinks that the script has made so far, which are not on the disk yet. */
  links: Map<string, string>;
  /** Follows a script inside the script: `sh -c`, `eval`. */
  script(text: string, shell: Shell): string[];
  /** Follows a command that another starts: `xargs`, `find -exec`. */
  command(words: readonly string[], shell: Shell, input?: readonly string[]): string[];
  /** Set only while a refused script is followed again, to learn how each search in it could be narrowed. */
  narrowing?: { step?: Step; found: Map<Step, Exclusion> };
}

/** One command, with its words expanded. */
export interface Call {
  name: string;
  args: readonly string[];
  /** The lines on its standard input, as far as they are known. */
  input: readonly string[];
  shell: Shell;
}

/** Checks what a command touches. Gives the lines that it prints, where those are names that a later command may use. */
// biome-ignore lint/suspicious/noConfusingVoidType: most commands print no names, and so return nothing.
export type Effect = (call: Call) => string[] | void;

/** Not normalised: `link/..` is the parent of the link's target, which only the disk can tell. */
export function pathIn({ cwd, links }: Shell, word: string): string {
  const plain = word.replace(/^~(?=\/|$)/, () => homedir()).replace(/^(\.\/)+(?=.)/, "");
  const path = isAbsolute(plain) ? plain : `${cwd}${sep}${plain}`;
  for (const [link, target] of links) if (`${path}/`.startsWith(`${link}/`)) return target + path.slice(link.length);
  return path;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

export function touch(shell: Shell, mode: Mode, words: readonly (string | undefined)[], filter?: Filter): void {
  for (const word of words) if (word && word !== "-") shell.fence.check(mode, pathIn(shell, word), filter);
}

export function offer({ narrowing }: Shell, find: () => Exclusion): void {
  const exclusion = narrowing && find();
  if (narrowing?.step && exclusion?.words.length) narrowing.found.set(narrowing.step, exclusion);
}
