// Commands that run other commands or code: wrappers, shells, interpreters and test runners.
import { byName, parseArguments } from "../../../system/shell/arguments.ts";
import { Blocked } from "../fence.ts";
import { expandGlob } from "./expand.ts";
import { readsOperands } from "./file-commands.ts";
import { FORMATTER_NAMES, formatter } from "./formatters.ts";
import { type Call, type Effect, pathIn, type Shell, touch } from "./shell.ts";

const PROOFLINE = /(^|\/)proofline$|(^|\/)dist\/cli\/(bin\.cjs|main\.js)$/;

/** Runs the rest of its words as a command, after its own options and `skip` operands. */
function wrapper(valued = "", skip = 0): Effect {
  return ({ name, args, input, shell }) => {
    const { operands, values } = parseArguments(args, valued, true);
    const inside = { ...shell, cwd: pathIn(shell, values("C", "chdir")[0] ?? ".") };
    for (const script of values("call", ...(name === "npx" ? ["c"] : []))) shell.script(script, inside);
    return shell.command(operands.slice(skip), inside, input);
  };
}

function xargs({ args, input, shell }: Call): string[] {
  const { operands, values } = parseArguments(args, "I n P L d s a E max-args max-procs", true);
  const [mark] = values("I");
  if (!mark) return shell.command([...operands, ...input.flatMap((line) => line.split(/\s+/))], shell);
  const filled = (line: string): string[] => operands.map((word) => word.replaceAll(mark, () => line));
  return [...input, mark].flatMap((line) => shell.command(filled(line), shell));
}

function subshell({ args, input, shell }: Call): string[] {
  const { operands, has } = parseArguments(args, "o", true);
  const [first = "", ...rest] = operands;
  if (!has("c", "C")) return operands.length === 0 ? shell.script(input.join("\n"), { ...shell }) : [];
  const variables = new Map([...shell.variables, ...rest.map((word, at): [string, string[]] => [`${at}`, [word]])]);
  return shell.script(first, { ...shell, variables: variables.set("@", rest.slice(1)) });
}

const WRITES =
  /\b(write|append|unlink|rm|remove|rename|truncate|copy|cp|move|chmod|createWrite|put)\w*\s*\(|\bopen\s*\([^)]*["'][wax>]|\bunlink\b/i;
const READ_BEFORE = /\b(read\w*|require|import|load\w*|exists\w*|stat\w*|copy\w*|cp\w*)\s*\(\s*$/i;
const JOINED = /(?:require\([^)]*\)\.|(?:os\.)?path\.)?(?:join|resolve)\(((?:["'][^"']*["']\s*,\s*)+["'][^"']*["'])\)/g;
const WRITE_MODE_AFTER = /^\s*,\s*(mode\s*=\s*)?["'](r?[b]?\+|[wax])/;

/** Every string in a one-off program may be a path. It counts as written unless the code around it plainly reads. */
function inlineCode(written: string, shell: Shell): void {
  const code = written.replace(
    JOINED,
    (_, parts: string) => `"${parts.replace(/["']\s*,\s*["']/g, "/").slice(1, -1)}"`,
  );
  const writes = WRITES.test(code);
  for (const match of code.matchAll(/(["'`])((?:(?!\1)[^\\\n]|\\.){1,300})\1/g)) {
    const text = (match[2] as string).replace(/^[<>]+\s*/, "");
    const before = code.slice(Math.max(0, match.index - 40), match.index);
    const after = code.slice(match.index + match[0].length).slice(0, 40);
    const opened = /\bopen\s*\(\s*$/.test(before) && !WRITE_MODE_AFTER.test(after) && !match[2]?.startsWith(">");
    const onlyRead = READ_BEFORE.test(before) || opened || /^\)\.read/.test(after);
    if (/\b(exec\w*|system|popen)\s*\(\s*$/.test(before) && !/["'`]/.test(text)) shell.script(text, { ...shell });
    touch(shell, "read", [text]);
    if (writes && !onlyRead) touch(shell, /\b(rm|remove)\w*\s*\(\s*$/.test(before) ? "write-under" : "write", [text]);
  }
}

function interpreter(call: Call): void {
  const { name, args, input, shell } = call;
  if (name === "python" && args[0] === "-m") {
    shell.command(args.slice(1), shell, input);
    return;
  }
  if (args.some((arg) => PROOFLINE.test(arg))) proofline(call);
  const codeAt = args.findIndex((arg) =>
    (name === "python" ? /^-\w*c$/ : /^(-\w*[eE]|-p|-r|--eval|--print|eval)$/).test(arg),
  );
  const { operands, has } = parseArguments(codeAt === -1 ? args : args.slice(codeAt + 2));
  if (codeAt !== -1) inlineCode(args.slice(codeAt + 1, codeAt + 3).join("\n"), shell);
  else if (operands.length === 0 || operands[0] === "-") inlineCode(input.join("\n"), shell);
  const isLineTool = name === "perl" || name === "ruby";
  if (codeAt !== -1 && !has("test") && (isLineTool || args[codeAt] !== "-r")) touch(shell, "read", operands);
  if (isLineTool && args.some((arg) => /^-[\dlnpaw]*i/.test(arg))) touch(shell, "write", operands);
  if (name === "deno" && args[0] === "fmt" && !has("check")) formatter({ ...call, args: args.slice(1) });
  if (name === "bun" && args[0] === "x") shell.command(args.slice(1), shell, input);
  runner(call);
}

/** A runner may read any test. It changes one only when told to update snapshots. */
function runner({ args, shell }: Call): void {
  const { values, operands } = parseArguments(args, "outputFile test-reporter-destination");
  touch(shell, "write", values("outputFile", "test-reporter-destination"));
  if (!args.some((arg) => /^(-u|--update|--updateSnapshot|--(test-)?update-snapshots)$/.test(arg))) return;
  const filters = operands.filter((each) => /[/.]/.test(each)).map((each) => each.replace(/^\.\//, ""));
  const chosen = (path: string): boolean =>
    filters.length === 0 || filters.some((each) => path.replace("__snapshots__/", "").includes(each));
  const holdsSnapshot = (path: string): boolean =>
    /\.snap(shot)?$/.test(path) || shell.fence.linesOf(pathIn(shell, path)).some((line) => /InlineSnapshot/.test(line));
  touch(shell, "write-under", ["."], (path) => chosen(path) && holdsSnapshot(path));
}

function packageManager(call: Call): string[] {
  const { operands } = parseArguments(call.args, "C w F dir prefix filter workspace", true);
  // The first `--` is the package manager's own, wherever it stands.
  const [verb = "", ...rest] = operands.filter((_, at) => at !== operands.indexOf("--"));
  if (/^(exec|dlx|x)$/.test(verb)) return wrapper("p package")({ ...call, args: rest }) ?? [];
  // pnpm and Yarn also run an installed command by its bare name.
  const words = verb === "run" ? rest : [verb, ...rest];
  if (["proofline", "rimraf", ...FORMATTER_NAMES].includes(words[0] ?? ""))
    return call.shell.command(words, call.shell);
  runner(call);
  return [];
}

function proofline({ name, args: given, input, shell }: Call): void {
  const args = name === "proofline" ? given : given.slice(given.findIndex((arg) => PROOFLINE.test(arg)) + 1);
  const valued = "root cap stall diagnostics rubric reviewer repair";
  const { operands, has, values } = parseArguments(args.slice(1), valued, args[0] === "watchdog");
  if (has("help", "h")) return;
  const root = values("root")[0] ?? ".";
  if (args[0] === "watchdog") shell.command(operands, { ...shell, cwd: pathIn(shell, root) }, input);
  else if (args[0] === "lock") touch(shell, "write", [`${root}/proofline.lock`]);
  else if (args[0] === "judge") {
    // The reviewer's answer is printed, and may repeat all that it was given.
    const inside = { ...shell, cwd: pathIn(shell, root) };
    const artifacts = has("artifacts") ? [...values("artifacts"), ...operands] : [];
    touch(
      inside,
      "read-under",
      artifacts.flatMap((each) => expandGlob(each, inside)),
    );
    for (const script of values("repair")) shell.script(script, inside);
  } else if ((args[0] === "verify" || args[0] === "check") && has("accept")) {
    throw new Blocked("--accept is for a person. Say which change needs accepting, and why.");
  } else if (args[0] === "agent" && has("dismiss")) {
    throw new Blocked("--dismiss is for a person. Say why the suspected bug is none.");
  } else runner({ name: "proofline", args, input, shell });
}

const PYTHON_RUNNER = wrapper("p python with from group extra project package env-file");

export const PROGRAMS = byName<Effect>({
  "command builtin exec nohup time setsid busybox cross-env shx c8 nyc": wrapper(),
  "sudo doas": wrapper("u g"),
  env: wrapper("u C chdir"),
  "nice ionice stdbuf watch": wrapper("n c o e i"),
  "timeout flock": wrapper("k s", 1),
  "npx bunx pnpx": wrapper("p c package call"),
  "xargs parallel": xargs,
  "sh bash zsh dash ksh": subshell,
  "node deno bun tsx ts-node python perl ruby php lua": interpreter,
  "npm pnpm yarn": packageManager,
  "vitest jest mocha ava tap playwright pytest unittest busted rspec cargo make tox nox coverage gotestsum": runner,
  // They say what is wrong with a file without quoting it.
  "tsc pyright mypy py_compile compileall": runner,
  go: (call) =>
    call.args[0] === "fmt" ? formatter({ ...call, name: "gofmt", args: ["-w", ...call.args.slice(1)] }) : runner(call),
  "uv poetry pdm pipenv pipx hatch": (call) => {
    const [verb, ...args] = call.args;
    if (verb === "run") return PYTHON_RUNNER({ ...call, args });
    return verb === "test" ? runner(call) : readsOperands(call);
  },
  uvx: PYTHON_RUNNER,
  [FORMATTER_NAMES.join(" ")]: formatter,
  proofline,
});
