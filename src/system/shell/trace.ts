// Asks the shell which commands a script comes to. The shell runs the script, with a recorder in place of each program:
// variables, globs, substitutions, conditions and loops are its own work, and every recorded command "succeeds".
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeTemporaryFolder } from "../temporary.ts";
import { type Place, programAt, type ShellCommand, textOf, variablesIn } from "./commands.ts";
import { parseShell, type Step } from "./parse.ts";
import { quoted } from "./quote.ts";

export interface Script extends Place {
  text: string;
  /** Default: `sh`, as in npm. */
  shell?: string;
  /** `$0`, `$1`… */
  args?: string[];
}

export interface Trace {
  commands: ShellCommand[];
  /** Why the script did not end well, even so. */
  failure?: string;
}

/** These change only the shell's own state, or only ask, so they run. */
const RUN_FOR_REAL = new Set(
  `. : [ [[ break case cd continue declare exit export false for function getopts local popd pushd read readonly return set
  shift shopt source test true type unset which`.split(/\s+/),
);
/** The shell sets these by itself. */
const SHELL_VARIABLES = ["_", "OLDPWD", "PWD", "SHLVL"];
const MOST_MILLISECONDS = 60_000;

/** A file for each command, as those of a pipeline write at once. */
const RECORDER = `printf '%s\\0' "$(pwd -P)" "$(export -p)" "$@" >"\${0%/*}/$$" && echo $$ >>"\${0%/*}/order"`;

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Where a command of `xargs` or `find -exec` starts. What picks its files has to run. */
function innerCommandAt([program, ...args]: string[]): number {
  if (program === "find") return args.includes("-delete") ? 0 : args.findIndex((arg) => /^-exec(dir)?$/.test(arg)) + 2;
  if (program !== "xargs") return 0;
  return args.findIndex((arg, at) => !arg.startsWith("-") && !/^-[ILPdnsE]$/.test(args[at - 1] ?? "")) + 1;
}

function feedsWords(steps: Step[], at: number): boolean {
  const next = steps[at + 1];
  if (!next?.piped) return false;
  return /^(xargs|while)$/.test(textOf(next.words[0] ?? [], {})) || feedsWords(steps, at + 1);
}

function editsOf(steps: Step[], recorder: string, functions: Set<string>): Edit[] {
  return steps.flatMap((step, index): Edit[] => {
    const all = step.words.map((word) => textOf(word, {}));
    const at = programAt(all);
    const words = all.slice(at);
    const [program = "", first = ""] = words;
    if (program === "function") functions.add(first);
    else if (steps[index + 1]?.subshell?.every((each) => each.words.length === 0)) functions.add(program);
    const asks = program === "command" && /^-v$/i.test(first);
    const goesOnWithTest = words.at(-1) === "]]";
    const runs =
      RUN_FOR_REAL.has(program) || functions.has(program) || asks || goesOnWithTest || feedsWords(steps, index);
    const inner = innerCommandAt(words);
    const start = runs ? undefined : step.starts[at + (program === "find" && inner === 1 ? 0 : inner)];
    // No file is written, and a recorded command reads none.
    const dropped = step.redirects.filter(
      ({ kind }) => kind === "write" || (kind === "read" && start !== undefined && inner === 0),
    );
    return [
      ...editsOf(step.subshell ?? [], recorder, functions),
      ...dropped.map(({ start, end }) => ({ start, end, text: " 4>/dev/null " })),
      ...(start === undefined ? [] : [{ start, end: start, text: `${recorder} ` }]),
    ];
  });
}

function withRecorder(text: string, recorder: string): string {
  const edits = editsOf(parseShell(text), recorder, new Set()).sort((a, b) => b.start - a.start);
  return edits.reduce((edited, edit) => edited.slice(0, edit.start) + edit.text + edited.slice(edit.end), text);
}

function readCommand(path: string, before: NodeJS.ProcessEnv): ShellCommand {
  const [cwd = "", exported = "", ...words] = readFileSync(path, "utf8").split("\0").slice(0, -1);
  const env = variablesIn(parseShell(exported).flatMap((step) => step.words.map((word) => textOf(word, {}))));
  // A name such as `a.b` passes through a shell unlisted.
  const unlisted = Object.keys(before).filter((name) => !/^[A-Za-z_]\w*$/.test(name));
  const kept = Object.fromEntries([...SHELL_VARIABLES, ...unlisted].map((name) => [name, before[name]]));
  return { words, cwd, env: { ...env, ...kept } };
}

/** Throws a ShellSyntaxError. */
export function traceCommands({ text, cwd, env, shell = "/bin/sh", args = [] }: Script): Trace {
  const folder = makeTemporaryFolder("script");
  try {
    writeFileSync(join(folder, "record"), RECORDER);
    const edited = withRecorder(text, `/bin/sh ${quoted(join(folder, "record"))}`);
    const { status, stderr, error } = spawnSync(shell, ["-c", edited, ...args], {
      cwd,
      env,
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
      timeout: MOST_MILLISECONDS,
    });
    const order = join(folder, "order");
    const names = existsSync(order) ? readFileSync(order, "utf8").trim().split("\n") : [];
    const commands = names.map((name) => readCommand(join(folder, name), env));
    if (status === 0) return { commands };
    return { commands, failure: error?.message ?? (stderr.trim().split("\n").at(-1) || `exit code ${status}`) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
