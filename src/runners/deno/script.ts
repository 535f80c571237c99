// What `deno test` is given: the flags and paths of the project's own task, then the user's.

import { basename } from "node:path";
import { commandsOfScript, type ScriptCommand } from "../../collect/shell-words.ts";
import { UsageError } from "../../model/errors.ts";
import type { Scripted } from "../runner.ts";
import { programOf } from "../script-flags.ts";

export interface DenoArguments {
  /** Each in one word, under its long name. */
  flags: string[];
  paths: string[];
  /** What follows `--`, for the tests themselves. */
  passed: string[];
}

const SHORT: Record<string, string> = {
  A: "allow-all",
  P: "permission-set",
  R: "allow-read",
  W: "allow-write",
  I: "allow-import",
  N: "allow-net",
  E: "allow-env",
  S: "allow-sys",
  c: "config",
  L: "log-level",
  q: "quiet",
  r: "reload",
  u: "update-snapshots",
};
const TAKES_VALUE = new RegExp(
  `^--(${[
    "filter|reporter|junit-path|retry|repeats|shard|related|ext|import-map|config|cert|location|seed|preload|require",
    "conditions|log-level|coverage-threshold|node-modules-linker|min-dep-age|minimum-dependency-age",
  ].join("|")})$`,
);
/** The run is measured once. Examples in comments are not files, so they cannot be listed or instrumented. */
const LEFT_OUT = /^--(coverage.*|clean|doc|no-clear-screen)$/;
const CHOOSES_ITSELF = /^--(watch.*|shard|changed|related|no-run)($|=)/;

/** `-RW=x` is `--allow-read --allow-write=x`. */
function longForms(word: string): string[] {
  const [, letters, value = ""] = /^-([A-Za-z]+)(=.*)?$/s.exec(word) ?? [];
  if (!letters || [...letters].some((letter) => !SHORT[letter])) return [word];
  return [...letters].map((letter, at) => `--${SHORT[letter]}${at === letters.length - 1 ? value : ""}`);
}

export function splitDenoArguments(given: readonly string[]): DenoArguments {
  const end = given.includes("--") ? given.indexOf("--") : given.length;
  const found: DenoArguments = { flags: [], paths: [], passed: given.slice(end + 1) };
  for (let at = 0; at < end; at++) {
    const word = given[at] as string;
    if (!word.startsWith("-")) found.paths.push(word);
    else
      for (const flag of longForms(word))
        found.flags.push(TAKES_VALUE.test(flag) ? `${flag}=${given[++at] ?? ""}` : flag);
  }
  return { ...found, flags: found.flags.filter((flag) => !LEFT_OUT.test(flag)) };
}

const nameOf = (flag: string): string => flag.split("=", 1)[0] as string;

/** The values of a flag, in order. One that stands alone has the value undefined. */
export function valuesOf(flags: readonly string[], name: string): (string | undefined)[] {
  return flags
    .filter((flag) => nameOf(flag) === name)
    .map((flag) => (flag === name ? undefined : flag.slice(name.length + 1)));
}

export function without(flags: readonly string[], ...names: string[]): string[] {
  return flags.filter((flag) => !names.includes(nameOf(flag)));
}

export interface DenoCommand extends DenoArguments {
  env: Record<string, string>;
  /** The user's own paths, which take the place of the task's. */
  asked: string[];
}

/** `scripts` are the project's tasks and package scripts. The one named `test` is preferred. */
export function denoCommand(scripts: Record<string, unknown>, args: readonly string[]): DenoCommand {
  const given = splitDenoArguments(args);
  const refused = given.flags.find((flag) => CHOOSES_ITSELF.test(flag));
  if (refused) {
    const instead = /^--(shard|changed)/.test(refused) ? "Give it to proofline, before the `--`." : "Leave it out.";
    throw new UsageError(
      `proofline chooses the files and runs them once, so Deno cannot take ${nameOf(refused)}. ${instead}`,
    );
  }
  const startOf = (words: string[]): number =>
    words.findIndex((word, at) => basename(word) === "deno" && words[at + 1] === "test");
  const task = ["test", ...Object.keys(scripts)]
    .flatMap((name) => commandsOfScript(scripts, name))
    .find(({ words }) => startOf(words) >= 0);
  const scripted = splitDenoArguments(task?.words.slice(startOf(task.words) + 2) ?? []);
  // Deno refuses most flags that are given twice. Lists of permissions and preloads add up.
  const replaced = given.flags
    .map(nameOf)
    .filter((name) => !/^--((allow|deny|ignore)-(?!all)|preload|env-file)/.test(name));
  const kept = without(scripted.flags, ...replaced, "--reporter", "--junit-path").filter(
    (flag) =>
      !CHOOSES_ITSELF.test(flag) &&
      !(replaced.includes("--allow-all") && /^--(allow-(?!scripts)|permission-set)/.test(flag)),
  );
  return {
    flags: [...kept, ...given.flags],
    paths: scripted.paths,
    asked: given.paths,
    passed: given.passed.length > 0 ? given.passed : scripted.passed,
    env: task?.env ?? {},
  };
}

/** Only says that a command starts `deno test`. Its flags are read at the launch, by `denoCommand`. */
export function readScript({ words }: ScriptCommand): Scripted | undefined {
  const isOurs = words.some((word, at) => programOf(word) === "deno" && words[at + 1] === "test");
  return isOurs ? { env: {}, argsWith: (given) => given } : undefined;
}
