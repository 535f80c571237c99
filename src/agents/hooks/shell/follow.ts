// Follows a shell script without running it, and checks each file that a command in it would touch.

import { basename } from "node:path";
import { byName, parseArguments } from "../../../system/shell/arguments.ts";
import { ASSIGNMENT, KEYWORD, parseShell, type Step } from "../../../system/shell/parse.ts";
import { type Fence, HiddenRead } from "../fence.ts";
import { expandWord, UNKNOWN } from "./expand.ts";
import { FILE_COMMANDS, readsOperands } from "./file-commands.ts";
import { followFind } from "./find.ts";
import { followGit } from "./git.ts";
import { PROGRAMS } from "./programs.ts";
import { SEARCH_COMMANDS } from "./search-commands.ts";
import { type Effect, pathIn, type Shell, touch } from "./shell.ts";

function assign(words: readonly string[], shell: Shell): void {
  const values = new Map<string, string[]>();
  for (const [, name, value = ""] of words.map((word) => ASSIGNMENT.exec(word) ?? [])) {
    if (name) values.set(name, [...(values.get(name) ?? []), value]);
  }
  for (const [name, value] of values) shell.variables.set(name, value);
}

const BUILTINS = byName<Effect>({
  "cd pushd set-location": ({ args, shell }) => {
    const [to = "~"] = parseArguments(args).operands;
    const next = to === "-" ? (shell.variables.get("OLDPWD")?.[0] ?? shell.cwd) : pathIn(shell, to);
    shell.variables.set("OLDPWD", [shell.cwd]);
    // `cd "$SOMEWHERE"` most often leads back to the project, so staying is the safer guess.
    if (!to.includes(UNKNOWN)) shell.cwd = next;
  },
  popd: ({ shell }) => {
    shell.cwd = shell.variables.get("OLDPWD")?.[0] ?? shell.cwd;
  },
  pwd: ({ shell }) => [shell.cwd],
  mktemp: () => ["/tmp/made-by-mktemp"],
  "export local declare readonly typeset": ({ args, shell }) => assign(args, shell),
  "for select": ({ args: [name = "", , ...values], shell }) => void shell.variables.set(name, values),
  "read mapfile readarray": ({ args, input, shell }) => {
    for (const name of parseArguments(args, "d").operands) shell.variables.set(name, [...input, UNKNOWN]);
  },
  "echo write-output write-host": ({ args }) => [args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" ")],
  printf: ({ args }) => args.flatMap((arg) => arg.split(/\\[n0]/)),
  "realpath readlink": ({ args }) => parseArguments(args).operands,
  dirname: ({ args: [path = ""] }) => [path.includes("/") ? path.replace(/\/[^/]*\/?$/, "") : "."],
  eval: ({ args, shell }) => shell.script(args.join(" "), shell),
  function: ({ args, shell }) => shell.command(args.slice(1), shell),
});

const EFFECTS = new Map<string, Effect>([
  ...BUILTINS,
  ...FILE_COMMANDS,
  ...SEARCH_COMMANDS,
  ...PROGRAMS,
  ["find", followFind],
  ["git", followGit],
]);

function followCommand(words: readonly string[], shell: Shell, input: readonly string[] = []): string[] {
  const start = words.findIndex((word) => !KEYWORD.test(word) && !ASSIGNMENT.test(word));
  assign(start === -1 ? words : words.slice(0, start), shell);
  const [program, ...args] = start === -1 ? [] : words.slice(start);
  if (program === undefined) return [];
  const name = basename(program)
    .toLowerCase()
    .replace(/\.(exe|cmd|[cm]?js)$|(?<=.)@.*$|(?<=^(python|lua))[\d.]+$/, "");
  // A project's own script for running tests may be given a hidden one, as a runner may.
  const isRunner = /(^|[-_.])(tests?|specs?)([-_.]|$)/.test(name);
  const effect = EFFECTS.get(name) ?? (isRunner ? undefined : readsOperands);
  try {
    return effect?.({ name, args, input, shell }) ?? [];
  } catch (error) {
    if (error instanceof HiddenRead) error.program ??= name;
    throw error;
  }
}

function followSteps(steps: Step[], shell: Shell): string[] {
  const printed: string[][] = [];
  for (const step of steps) {
    // A pipe is never empty, so that `rg` after one is seen not to search the folder.
    let input = step.piped ? [...(printed.pop() ?? []), ""] : [];
    for (const { kind, word } of step.redirects) {
      const values = expandWord(word, shell, followSteps);
      if (kind === "text") input = values.flatMap((text) => text.split("\n"));
      else touch(shell, kind, values);
      if (kind === "read") input = values.flatMap((path) => shell.fence.linesOf(pathIn(shell, path)));
    }
    const words = step.words.flatMap((word) => expandWord(word, shell, followSteps));
    if (shell.narrowing) shell.narrowing.step = step;
    printed.push(step.subshell ? followSteps(step.subshell, { ...shell }) : followCommand(words, shell, input));
  }
  return printed.flat();
}

/** Throws what the fence throws at the first file that is off limits, or a ShellSyntaxError for an inner script. */
export function followScript(steps: Step[], cwd: string, fence: Fence, narrowing?: Shell["narrowing"]): void {
  const script = (inner: string, shell: Shell): string[] => followSteps(parseShell(inner), shell);
  followSteps(steps, { fence, cwd, variables: new Map(), links: new Map(), script, command: followCommand, narrowing });
}
