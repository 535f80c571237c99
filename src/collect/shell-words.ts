// Reads the command that a package script or a Deno task stands for, without running it.

import { join } from "node:path";
import { parseShell, ShellSyntaxError, type Step, type Word } from "../system/shell/parse.ts";
import { readText } from "../system/text.ts";

export interface ScriptCommand {
  words: string[];
  /** Assignments that stand before it. */
  env: Record<string, string>;
}

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

function textOf(word: Word): string {
  const texts = word.map((piece) => {
    if (piece.kind === "variable") return process.env[piece.name] ?? "";
    return piece.kind === "text" ? piece.text : "$()";
  });
  return texts.join("");
}

function commandOf(words: string[]): ScriptCommand {
  const start = words.findIndex((word) => !ASSIGNMENT.test(word) && word !== "cross-env" && word !== "env");
  const assignments = words.slice(0, start < 0 ? undefined : start).flatMap((word) => {
    const [, name, value = ""] = ASSIGNMENT.exec(word) ?? [];
    return name ? [[name, value] as const] : [];
  });
  return { words: start < 0 ? [] : words.slice(start), env: Object.fromEntries(assignments) };
}

/** The commands of a shell line in order, without their redirections. Globs are left as they are. */
export function commandsIn(line: string): ScriptCommand[] {
  const commandsOf = ({ words, subshell }: Step): ScriptCommand[] =>
    subshell?.flatMap(commandsOf) ?? [commandOf(words.map(textOf))];
  try {
    return parseShell(line)
      .flatMap(commandsOf)
      .filter(({ words }) => words.length > 0);
  } catch (error) {
    if (error instanceof ShellSyntaxError) return [];
    throw error;
  }
}

/** None where there is no readable package.json, of which the runner will complain by itself. */
export function packageScripts(folder: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(readText(join(folder, "package.json"))).scripts);
  } catch {
    return {};
  }
}

/** The commands that the script `name` comes to, with those of the scripts that it starts in their place. */
export function commandsOfScript(
  scripts: Record<string, unknown>,
  name: string,
  above: string[] = [],
): ScriptCommand[] {
  const line = scripts[name];
  if (typeof line !== "string" || above.includes(name)) return [];
  return commandsIn(line).flatMap((command) => {
    const [program = "", ...rest] = command.words;
    const startsScripts =
      /^(npm|pnpm|yarn|run-[sp]|npm-run-all)$/.test(program) ||
      /^(node --run|deno task)$/.test(`${program} ${rest[0]}`);
    if (!startsScripts) return command;
    // `yarn jest` and `pnpm exec vitest` start a program, unless a script has that name.
    const isExec = rest[0] === "exec";
    if (
      isExec ||
      (/^(pnpm|yarn)$/.test(program) &&
        /^(jest|vitest|tsx|node)$/.test(rest[0] ?? "") &&
        !((rest[0] as string) in scripts))
    )
      return { ...command, words: rest.slice(Number(isExec)).filter((word) => word !== "--") };
    const passed = rest.includes("--") ? rest.slice(rest.indexOf("--") + 1) : [];
    return rest
      .flatMap((word) => commandsOfScript(scripts, word, [...above, name]))
      .map(({ words, env }) => ({ words: [...words, ...passed], env: { ...command.env, ...env } }));
  });
}
