// The commands of a shell line, read without running anything. Every branch counts, and a substitution stays unknown.
import { resolve } from "node:path";
import { ASSIGNMENT, KEYWORD, parseShell, type Step, type Word } from "./parse.ts";

/** Where a command runs. */
export interface Place {
  cwd: string;
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
}

export interface ShellCommand extends Place {
  words: string[];
}

/** Stands for what a command substitution would print. */
export const SUBSTITUTION = "$(…)";

export function textOf(word: Word, env: NodeJS.ProcessEnv): string {
  const texts = word.map((piece) => {
    if (piece.kind === "script") return SUBSTITUTION;
    return piece.kind === "text" ? piece.text : (env[piece.name] ?? "");
  });
  return texts.join("");
}

export function variablesIn(words: readonly string[]): Record<string, string> {
  const matches = words.map((word) => ASSIGNMENT.exec(word));
  return Object.fromEntries(matches.flatMap((match) => (match ? [[match[1], match[2]]] : [])));
}

/** The index of the word that names the program, or the count of words where there is none. */
export function programAt(words: readonly string[]): number {
  const at = words.findIndex((word) => !KEYWORD.test(word) && !ASSIGNMENT.test(word));
  return at < 0 ? words.length : at;
}

function commandsOf(steps: Step[], { cwd, env }: Place): ShellCommand[] {
  const commands: ShellCommand[] = [];
  for (const step of steps) {
    if (step.subshell) commands.push(...commandsOf(step.subshell, { cwd, env }));
    const all = step.words.map((word) => textOf(word, env));
    const own = { ...env, ...variablesIn(all.slice(0, programAt(all))) };
    const words = all.slice(programAt(all));
    const [program, ...args] = words;
    if (program === undefined) env = own;
    else if (program === "cd") cwd = resolve(cwd, args.at(-1) ?? ".");
    // `set` is cmd.exe's word for it.
    else if (program === "export" || program === "set") env = { ...env, ...variablesIn(args) };
    else commands.push({ words, cwd, env: own });
  }
  return commands;
}

/** Throws a ShellSyntaxError. */
export function listCommands(line: string, place: Place): ShellCommand[] {
  return commandsOf(parseShell(line), place);
}

/** Whether a line is only words, quotes and `&&`, so that `listCommands` reads it just as a shell does. */
export function isPlain(line: string): boolean {
  const bare = line.replace(/'[^']*'|"[^"$`\\]*"|&&/g, "");
  return (
    !/[$`*?[{~|;&\n]|(^|[\s(])([!.]|source|set|unset|exit|test|false|which|command|type|pushd|popd|cd -)(\s|$)/.test(
      bare,
    ) && !/(^|\s)\w+=\S*\s*(&&|$)/.test(line)
  );
}

/** A line for cmd.exe in a POSIX shell's words: `%NAME%` is a variable there, and a backslash is part of a path. */
export function fromCmd(line: string): string {
  return line.replace(/%(\w+)%/g, "$${$1}").replace(/\\(?!")/g, "/");
}
