// Reads a script's command for a runner that is an npm package with a command of its own.
import { programOf } from "../collect/script/launcher.ts";
import type { ShellCommand } from "../system/shell/commands.ts";
import type { Scripted } from "./runner.ts";

/** Patterns are tried on a flag's long name in camel case, without `--`, `no-` or a value. */
export interface Flags {
  program: string;
  longNames: Record<string, string>;
  /** With one of these words it runs no test. */
  runsNoTest: RegExp;
  /** Words that name a way to run, and are no filter. */
  commands?: RegExp;
  /** About watching, reporting and coverage, or about running fewer files than the script names. All else is kept. */
  dropped: RegExp;
  /** Of those that are dropped or that a user's flag may replace: the ones with no value, and with several. */
  switches: RegExp;
  lists?: RegExp;
  /** Flags that another one replaces too. */
  replacedBy?: Record<string, string>;
}

function nameOf({ longNames }: Flags, word: string): string {
  const flag = word.split("=", 1)[0] as string;
  return (
    longNames[flag] ?? flag.replace(/^--?(no-)?/, "").replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())
  );
}

const isFlag = (word: string): boolean => word.startsWith("-");

/** How many of the words after a flag are its values. */
function countValues(flags: Flags, flag: string, after: string[]): number {
  const bare = after.findIndex(isFlag) < 0 ? after.length : after.findIndex(isFlag);
  const name = nameOf(flags, flag);
  if (flag.includes("=") || flag.startsWith("--no-")) return 0;
  if (flags.lists?.test(name)) return bare;
  return flags.switches.test(name) ? Number(/^(true|false)$/.test(after[0] ?? "")) : Math.min(bare, 1);
}

/** Filters come first and the user's words next, as a flag that takes a list takes every word after it. */
function merge(flags: Flags, words: string[], given: string[]): string[] {
  const settingOf = (word: string): string => flags.replacedBy?.[nameOf(flags, word)] ?? nameOf(flags, word);
  const replaced = new Set(given.filter(isFlag).map(settingOf));
  const filters: string[] = [];
  const kept: string[] = [];
  let into = filters;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    if (word === "--") {
      filters.push(...words.slice(at).filter((each) => !isFlag(each)));
      break;
    }
    if (isFlag(word) && (flags.dropped.test(nameOf(flags, word)) || replaced.has(settingOf(word)))) {
      at += countValues(flags, word, words.slice(at + 1));
      into = filters;
      continue;
    }
    if (isFlag(word)) into = kept;
    into.push(word);
  }
  return [...filters, ...given, ...kept];
}

export function readCommand(flags: Flags, { words }: ShellCommand): Scripted[] | undefined {
  const isProgram = (word: string): boolean => programOf(word) === flags.program;
  const isThroughNode = programOf(words[0] ?? "") === "node";
  // Any other path that ends in a runner's name is a file of the project.
  const at = isThroughNode
    ? words.findIndex((word) => isProgram(word) && /node_modules[\\/]|[\\/]\.?bin[\\/]/.test(word))
    : 0;
  if (at < 0 || !isProgram(words[at] ?? "")) return undefined;
  const rest = words.slice(at + 1);
  // The word after a flag may be its value, as in `--project run`.
  const standsAlone = (index: number): boolean =>
    index === 0 || !isFlag(rest[index - 1] as string) || countValues(flags, rest[index - 1] as string, ["word"]) === 0;
  if (rest.some((word, index) => flags.runsNoTest.test(word) && (isFlag(word) || index === 0))) return undefined;
  const command = rest.findIndex((word, index) => flags.commands?.test(word) && standsAlone(index));
  const own = rest.filter((_, index) => index !== command);
  const nodeFlags = words.slice(1, at).filter((word) => !/^--(inspect|watch)/.test(word));
  return [{ nodeFlags, argsWith: (given) => merge(flags, own, given) }];
}
