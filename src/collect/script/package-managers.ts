// Package managers and monorepo tools: which script each starts, in which packages, with which arguments.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import picomatch from "picomatch";
import { foldersUpFrom, relativePath } from "../../system/paths.ts";
import { type Arguments, byName, parseArguments } from "../../system/shell/arguments.ts";
import type { Place } from "../../system/shell/commands.ts";
import { manifestIn } from "../detect/manifest.ts";
import type { Launcher, NamedScript, Next, Surroundings } from "./launcher.ts";

/** The nearest folder with a package.json, in which a script runs wherever it is started. */
export function packageAround(folder: string): string {
  return foldersUpFrom(folder).find((each) => existsSync(join(each, "package.json"))) ?? folder;
}

export const scriptNamesIn = (folder: string): string[] => Object.keys(manifestIn(packageAround(folder)).scripts ?? {});

/** By name or path, with wildcards; `!` leaves out. What a selector says of dependencies and commits is passed over. */
function selectMembers(selectors: string[], cwd: string, around: Surroundings): string[] {
  const fits = (selector: string, folder: string): boolean => {
    const glob = selector.replace(/^!|\^?\.\.\.\^?|\[.*\]|^\{(?=\.)|(?<=\{\..*)\}$/g, "").replace(/^\.\/|\/$/g, "");
    const name = String(manifestIn(folder).name);
    const names = [name, name.replace(/^@.*\//, ""), relativePath(cwd, folder)];
    return glob === "" || names.some((each) => picomatch.isMatch(each, [glob, `${glob}/*`]));
  };
  const wanted = selectors.filter((each) => !each.startsWith("!"));
  const unwanted = selectors.filter((each) => each.startsWith("!"));
  return around
    .membersAround(cwd)
    .filter((folder) => wanted.length === 0 || wanted.some((each) => fits(each, folder)))
    .filter((folder) => !unwanted.some((each) => fits(each, folder)));
}

/** Those of the members that have the script. */
function inMembers(folders: string[], script: Omit<NamedScript, "cwd">): Next[] {
  return folders.filter((cwd) => scriptNamesIn(cwd).includes(script.name)).map((cwd) => ({ ...script, cwd }));
}

const exec: Launcher = (args, place) => {
  const { operands, values } = parseArguments(args, "p package c call", true);
  const [text] = values("c", "call");
  return [text === undefined ? { ...place, words: operands } : { ...place, text }];
};

const npm: Launcher = (args, { cwd, env }, around) => {
  const long = args.map((arg) => (arg === "-ws" ? "--workspaces" : arg));
  const { operands, has, values } = parseArguments(long, "w workspace C prefix loglevel");
  const [command = "", ...rest] = operands;
  const here = resolve(cwd, values("prefix", "C").at(-1) ?? ".");
  const isWorkspaces = has("workspaces", "ws", "w", "workspace");
  const folders = isWorkspaces ? selectMembers(values("w", "workspace"), here, around) : [here];
  if (command === "exec" || command === "x") return folders.map((cwd) => ({ cwd, env, words: rest }));
  const name = /^(t|tst|test)$/.test(command) ? "test" : /^run(-script)?$/.test(command) ? rest.shift() : undefined;
  if (name === undefined) return undefined;
  const script = { name, args: rest, env, alone: has("ignore-scripts") };
  return isWorkspaces ? inMembers(folders, script) : [{ ...script, cwd: here }];
};

const OWN_COMMANDS = /^(add|audit|build|ci|dedupe|i|info|install|link|pack|publish|rebuild|remove|up|update|why)$/;

/** What pnpm, Yarn and Bun make of `NAME ARGS`: a script where there is one, else an installed program. */
function scriptOrProgram([first = "", ...rest]: string[], place: Place, isMember: boolean): Next[] {
  if (/^(exec|dlx|x)$/.test(first)) return exec(rest, place, { membersAround: () => [] }) ?? [];
  const isRun = /^run(-script)?$/.test(first);
  const [word = "", ...args] = isRun ? parseArguments(rest, "", true).operands : [first, ...rest];
  const name = word === "t" ? "test" : word;
  const [, pattern] = /^\/(.+)\/$/.exec(name) ?? [];
  const names = scriptNamesIn(place.cwd).filter((each) => (pattern ? new RegExp(pattern).test(each) : each === name));
  const passed = args[0] === "--" ? args.slice(1) : args;
  if (names.length > 0) return names.map((name) => ({ ...place, name, args: passed }));
  return isMember || (!isRun && OWN_COMMANDS.test(name)) ? [] : [{ ...place, words: [name, ...args] }];
}

/** Options may stand before and after `run`. */
function parseAroundRun(args: string[], valued: string): Arguments {
  const { operands } = parseArguments(args, valued, true);
  const before = args.slice(0, args.length - operands.length);
  return parseArguments(operands[0] === "run" ? [...before, ...operands.slice(1)] : args, valued, true);
}

const pnpm: Launcher = (args, { cwd, env }, around) => {
  const { operands, has, values } = parseAroundRun(
    args,
    "F filter filter-prod C dir cwd reporter workspace-concurrency",
  );
  const here = resolve(cwd, values("C", "dir", "cwd").at(-1) ?? ".");
  const filters = values("F", "filter", "filter-prod");
  const isRecursive = filters.length > 0 || has("r", "recursive", "parallel", "workspaces");
  const folders = isRecursive ? selectMembers(filters, here, around) : [here];
  const next = folders.flatMap((cwd) => scriptOrProgram(operands, { cwd, env }, isRecursive));
  return next.length > 0 || isRecursive ? next : undefined;
};

const yarn: Launcher = (args, place, around) => {
  const [first, second = "", ...rest] = parseArguments(args, "cwd", true).operands;
  if (first !== "workspace" && first !== "workspaces") return pnpm(args, place, around);
  const { operands, values } = parseArguments(second === "foreach" ? rest : [], "j jobs include exclude from", true);
  const selectors =
    first === "workspace" ? [second] : [...values("include"), ...values("exclude").map((each) => `!${each}`)];
  return selectMembers(selectors, place.cwd, around).flatMap((cwd) =>
    scriptOrProgram(second === "foreach" ? operands : rest, { ...place, cwd }, first === "workspaces"),
  );
};

/** `turbo run test`, `lerna run test`, `nx run-many -t test`. */
const taskRunner: Launcher = (args, { cwd, env }, around) => {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const valued = "F filter scope ignore concurrency t target targets p projects exclude";
  const { operands, values } = parseArguments(args.slice(0, end), valued);
  const listed = (...names: string[]): string[] => values(...names).flatMap((list) => list.split(","));
  const selectors = [
    ...values("F", "filter", "scope"),
    ...listed("p", "projects"),
    ...listed("ignore", "exclude").map((each) => `!${each}`),
  ];
  const folders = selectMembers(selectors, cwd, around);
  const next = [...operands, ...listed("t", "target", "targets")].flatMap((name) =>
    inMembers(folders, { name, args: args.slice(end + 1), env }),
  );
  return next.length > 0 ? next : undefined;
};

export const PACKAGE_MANAGERS = byName<Launcher>({
  npm,
  pnpm,
  yarn,
  "npx pnpx bunx": exec,
  // `bun test` is Bun's own runner.
  bun: (args, place, around) => (args[0] === "test" ? undefined : pnpm(args, place, around)),
  "turbo lerna nx": taskRunner,
});
