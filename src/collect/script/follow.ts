// Follows a package's script through other scripts, wrappers and packages, down to the commands that do the work.
import type { Runner, Scripted } from "../../runners/runner.ts";
import { fromCmd, isPlain, listCommands, type ShellCommand, SUBSTITUTION } from "../../system/shell/commands.ts";
import { ASSIGNMENT, ShellSyntaxError } from "../../system/shell/parse.ts";
import { environmentFor, isWindows } from "../../system/shell/quote.ts";
import { type Script, traceCommands } from "../../system/shell/trace.ts";
import { manifestIn } from "../detect/manifest.ts";
import { askWrapper } from "./ask-wrapper.ts";
import { type NamedScript, type Next, programOf, type Surroundings } from "./launcher.ts";
import { askMake } from "./make.ts";
import { PACKAGE_MANAGERS, packageAround } from "./package-managers.ts";
import { ADDS_NOTHING, SETS_VARIABLES, STARTS_NOTHING, testsRunBy } from "./programs.ts";
import { readShellFile, WRAPPERS, withArguments } from "./wrappers.ts";

export interface RunnerStart {
  kind: "start";
  runner: Runner;
  scripted: Scripted;
  /** The command that starts it. */
  words: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface LeftOut {
  /**
   * `own` and `hidden` run tests: see `testsRunBy`. `unread` may, and `cause` says why that is not known. `wrapper` stands
   * around a runner, which is started without it. `other` is the rest, such as a linter.
   */
  kind: "own" | "hidden" | "unread" | "wrapper" | "other";
  line: string;
  cwd: string;
  cause?: string;
  /** The whole command, where it is one that is not followed further. */
  words?: string[];
}

export type Found = RunnerStart | LeftOut;

export interface Reader extends Surroundings {
  runners: readonly Runner[];
  /** Whether the shell and wrappers may be asked. Without them every branch counts, and nothing is run. */
  mayAsk: boolean;
  /** The scripts and lines that led here. */
  trail?: string[];
  /** Whether a recipe of a Makefile led here. */
  isInMake?: boolean;
}

const LAUNCHERS = new Map([...PACKAGE_MANAGERS, ...WRAPPERS]);

/** A variable names the program, or the script or folder to go on with. */
const COMPUTES_ITS_WAY = /(^|[;&|(]\s*)"?\$|\b(npm|pnpm|yarn|bun|run(-[sp]|-all)?|task|cd) [^;&|]*\$/m;

const countTests = (found: Found[]): number =>
  found.filter(({ kind }) => kind !== "other" && kind !== "wrapper").length;

/** Only words that a script spells out, as a variable may hold a secret. */
function lineOf([program = "", ...args]: string[], { trail = [] }: Reader): string {
  const spelled = args.filter((arg) => trail.some((text) => text.includes(arg)));
  return withArguments(program.includes("node_modules") ? programOf(program) : program, spelled.slice(0, 8));
}

/** The variables that a package manager gives a script. */
function scriptEnvironment(cwd: string, name: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { name: packageName, version, config } = manifestIn(cwd);
  const fields = Object.entries({ name: packageName, version }).concat(
    Object.entries(config ?? {}).map(([key, value]) => [`config_${key}`, value]),
  );
  const variables = fields.flatMap(([key, value]) =>
    value === undefined ? [] : [[`npm_package_${key}`, String(value)]],
  );
  return { ...environmentFor(cwd, env), ...Object.fromEntries(variables), npm_lifecycle_event: name };
}

function followNamed({ name, args, alone, isTask, ...place }: NamedScript, reader: Reader): Found[] {
  for (const { detection } of isTask ? reader.runners : []) {
    const tasks = detection.tasksIn?.(place.cwd);
    if (!tasks || !Object.hasOwn(tasks.lines, name)) continue;
    const env = { ...place.env, npm_lifecycle_event: name };
    return followLine({ cwd: tasks.cwd, env, text: withArguments(tasks.lines[name] as string, args) }, reader);
  }
  const cwd = packageAround(place.cwd);
  const scripts = Object(manifestIn(cwd).scripts);
  if (typeof scripts[name] !== "string") return [];
  return (alone ? [name] : [`pre${name}`, name, `post${name}`]).flatMap((each) => {
    if (typeof scripts[each] !== "string") return [];
    // A script may start whichever package manager started it.
    const written = scripts[each].replace(/\$\{?npm_execpath\}?/g, "npm");
    const line = isWindows ? fromCmd(written) : written;
    const text = withArguments(line, each === name ? args : []);
    return followLine({ text, cwd, env: scriptEnvironment(cwd, each, place.env) }, reader);
  });
}

/** The shell is asked only about a line that leads to tests, as it runs the line's substitutions. */
function followLine(script: Script, outer: Reader): Found[] {
  const { text, cwd, env } = script;
  const key = `${cwd}\0${env.npm_lifecycle_event}\0${text}`;
  const trail = outer.trail ?? [];
  if (trail.includes(key) || trail.length > 20) return [];
  const reader = { ...outer, trail: [...trail, key] };
  const line = script.args?.[0] ?? text.slice(0, 200);
  try {
    const listed = listCommands(text, script);
    if (!reader.mayAsk || (isPlain(text) && !script.shell)) return listed.flatMap((each) => follow(each, reader));
    const guessed = listed.flatMap((each) => follow(each, { ...reader, mayAsk: false }));
    if (countTests(guessed) === 0 && (!COMPUTES_ITS_WAY.test(text) || script.shell))
      return script.shell ? [{ kind: testsRunBy([line]) ?? "other", line, cwd }] : guessed;
    if (isWindows) {
      const isKnown = listed.every(
        ({ words, env }) => ![...words, ...Object.values(env)].join().includes(SUBSTITUTION),
      );
      if (isKnown) return listed.flatMap((each) => follow(each, reader));
      return [{ kind: "unread", line, cwd, cause: "it needs a POSIX shell" }];
    }
    const { commands, failure } = traceCommands(script);
    const found = commands.flatMap((each) => follow(each, reader));
    const isCutShort = failure !== undefined && countTests(found) < countTests(guessed);
    return isCutShort
      ? [...found, { kind: "unread", line, cwd, cause: `the shell stopped in it (${failure})` }]
      : found;
  } catch (error) {
    if (!(error instanceof ShellSyntaxError)) throw error;
    const isForOtherWork = script.shell !== undefined && !/test|jest/.test(text);
    return [{ kind: isForOtherWork ? "other" : "unread", line, cwd, cause: error.message }];
  }
}

/** `node --run NAME`, or a runner's `task NAME`. */
function taskOf(
  { words: [program = "", ...args], cwd, env }: ShellCommand,
  { runners }: Reader,
): NamedScript | undefined {
  const isTask = args[0] === "task" && runners.some(({ name }) => name === programOf(program));
  if (!isTask && !(programOf(program) === "node" && args[0] === "--run")) return undefined;
  const [name = "", ...rest] = args.slice(args.findIndex((arg, at) => at > 0 && !arg.startsWith("-")));
  return { name, args: rest[0] === "--" ? rest.slice(1) : rest, alone: true, isTask, cwd, env };
}

/** Undefined where make cannot tell, or comes to no test. */
function followMake({ words, cwd, env }: ShellCommand, reader: Reader): Found[] | undefined {
  const { lines = [], makefile = "" } = askMake(words.slice(1), { cwd, env }, reader.isInMake) ?? {};
  // Make has filled in its variables, and one may hold a secret.
  const spelled = (line: string): string =>
    line.replace(/ \S+/g, (word) => (makefile.includes(word.trim()) ? word : ""));
  const found = lines
    .flatMap((line) => followLine(line, { ...reader, isInMake: true }))
    .map((each) => (each.kind === "start" ? each : { ...each, line: spelled(each.line) }));
  return countTests(found) > 0 ? found : undefined;
}

/** Undefined where the program is neither a runner nor a launcher. */
function followKnown(command: ShellCommand, reader: Reader): Found[] | undefined {
  const { words, cwd, env } = command;
  const [program = "", ...args] = words;
  for (const runner of reader.runners) {
    const starts = runner.readScript(command);
    if (starts) return starts.map((scripted) => ({ kind: "start", runner, scripted, words, cwd, env }));
  }
  const name = programOf(program);
  const task = taskOf(command, reader);
  if (task) return followNamed(task, reader);
  const made = name === "make" && reader.mayAsk ? followMake(command, reader) : undefined;
  if (made) return made;
  const next =
    LAUNCHERS.get(name)?.(args, { cwd, env }, reader) ??
    (program.includes("/") ? readShellFile(words, { cwd, env }) : undefined);
  const tests = next ? undefined : testsRunBy(words);
  // What `pretest` runs from a folder of tests prepares them.
  if (tests === "hidden" && env.npm_lifecycle_event?.startsWith("pre")) return undefined;
  return tests
    ? [{ kind: tests, line: lineOf(words, reader), cwd, words }]
    : next?.flatMap((each) => follow(each, reader));
}

/** An unknown program may be a wrapper: a command that leads to tests stands among its words, or is one of them. */
function followInside(command: ShellCommand, reader: Reader): Found[] | undefined {
  const { words, cwd, env } = command;
  const [program = ""] = words;
  const name = programOf(program);
  const innerAt = (at: number, env: NodeJS.ProcessEnv, mayAsk: boolean): Found[] => {
    const word = words[at] as string;
    const inner = { ...reader, mayAsk };
    if (/^[\w-]+ /.test(word))
      return followLine({ text: word, cwd, env }, inner).filter(({ kind }) => kind !== "unread");
    if (/^(start-server-and-test|start-test|server-test)$/.test(name) && at === words.length - 1)
      return followNamed({ name: word, args: [], cwd, env }, inner);
    if (ASSIGNMENT.test(word)) return followKnown({ words: ["env", ...words.slice(at)], cwd, env }, inner) ?? [];
    // A path that only ends in a program's name is a file of the project.
    const isProgram = /^[\w@.-]+$|node_modules\//.test(word);
    return (isProgram && followKnown({ words: words.slice(at), cwd, env }, inner)) || [];
  };
  const from = Math.max(0, SETS_VARIABLES.test(name) ? words.indexOf("--") : 0);
  const isKnown = ADDS_NOTHING.test(name) || SETS_VARIABLES.test(name);
  const at = words.findIndex((_, at) => {
    const found = at > from ? innerAt(at, env, false) : [];
    // `mocha` may be only a flag's value.
    return isKnown || !/^-+\w[^=]*$/.test(words[at - 1] ?? "")
      ? countTests(found) > 0
      : found.some(({ kind }) => kind === "start");
  });
  if (at < 0) return undefined;
  const line = lineOf(words.slice(0, at), reader);
  const startsRunner = innerAt(at, env, false).some(({ kind }) => kind === "start");
  if (ADDS_NOTHING.test(name) || !startsRunner) return innerAt(at, env, reader.mayAsk);
  if (!SETS_VARIABLES.test(name) || !reader.mayAsk)
    return [{ kind: "wrapper", line, cwd }, ...innerAt(at, env, reader.mayAsk)];
  const answer = askWrapper({ words: words.slice(0, from > 0 ? from + 1 : at), cwd, env });
  if (typeof answer !== "string") return innerAt(at, answer, true);
  return [{ kind: "wrapper", line, cwd, cause: answer }, ...innerAt(at, env, true)];
}

export function follow(next: Next, reader: Reader): Found[] {
  if ("name" in next) return followNamed(next, reader);
  if ("text" in next) return followLine(next, reader);
  const [program, ...args] = next.words;
  if (program === undefined) return [];
  const mayWrap = !STARTS_NOTHING.test(programOf(program)) || args.includes("-exec");
  const found = followKnown(next, reader) ?? (mayWrap ? followInside(next, reader) : undefined);
  return found ?? [{ kind: "other", line: lineOf(next.words, reader), cwd: next.cwd, words: next.words }];
}
