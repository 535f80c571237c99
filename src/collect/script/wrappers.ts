// Programs that start other commands or scripts of the same package.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { globSync } from "glob";
import picomatch from "picomatch";
import { byName, parseArguments } from "../../system/shell/arguments.ts";
import { listCommands, type Place, programAt, variablesIn } from "../../system/shell/commands.ts";
import { quoted } from "../../system/shell/quote.ts";
import type { Script } from "../../system/shell/trace.ts";
import { readText } from "../../system/text.ts";
import { manifestIn } from "../detect/manifest.ts";
import type { Launcher, Next } from "./launcher.ts";
import { scriptNamesIn } from "./package-managers.ts";

export const withArguments = (line: string, args: readonly string[]): string =>
  [line, ...args.map((arg) => (/^[\w./:=@-]+$/.test(arg) ? arg : quoted(arg, false)))].join(" ");

const env: Launcher = (args, place) => {
  const { operands, values } = parseArguments(args, "u unset C chdir", true);
  const at = programAt(operands);
  const unset = Object.fromEntries(values("u", "unset").map((name) => [name, undefined]));
  const cwd = resolve(place.cwd, values("C", "chdir").at(-1) ?? ".");
  return [{ words: operands.slice(at), cwd, env: { ...place.env, ...unset, ...variablesIn(operands.slice(0, at)) } }];
};

const crossEnvShell: Launcher = (args, { cwd, env }) => {
  const at = programAt(args);
  return [{ text: args.slice(at).join(" "), cwd, env: { ...env, ...variablesIn(args.slice(0, at)) } }];
};

/** A file of shell commands. `shell` is given where a command names one, and else the file's first line does. */
export function readShellFile([file = "", ...args]: string[], place: Place, shell?: string): Script[] | undefined {
  const path = resolve(place.cwd, file);
  if (!existsSync(path) || file.includes("node_modules")) return undefined;
  try {
    const text = readText(path);
    const named = shell ?? /^#!.*\b((?:ba|z)?sh)\b/.exec(text)?.[1] ?? (file.endsWith(".sh") ? "sh" : undefined);
    return named ? [{ ...place, text, shell: named, args: [file, ...args] }] : undefined;
  } catch {
    return undefined;
  }
}

const shell =
  (name: string): Launcher =>
  (args, place) => {
    const { operands, has } = parseArguments(args, "o", true);
    const [text = "", ...rest] = operands;
    return has("c") ? [{ ...place, text, shell: name, args: rest }] : readShellFile(operands, place, name);
  };

/** `run-s lint "test:* -- --ci"`. In a pattern, `:` parts a name as `/` parts a path. */
const runAll: Launcher = (args, place) => {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const given = args.slice(end + 1);
  const fill = (_: string, which: string, otherwise = ""): string =>
    withArguments("", /\d/.test(which) ? given.slice(Number(which) - 1, Number(which)) : given) || otherwise;
  return parseArguments(args.slice(0, end), "max-parallel npm-path").operands.flatMap((task) => {
    const [pattern = "", ...rest] =
      listCommands(task.replace(/\{([@*]|\d+)(?::[-=](.*?))?\}/g, fill), place)[0]?.words ?? [];
    const fits = picomatch(pattern.replaceAll(":", "/") || "/", { strictSlashes: true });
    const names = scriptNamesIn(place.cwd).filter((name) => fits(name.replaceAll(":", "/")));
    return names.map((name) => ({ ...place, name, args: parseArguments(rest).operands }));
  });
};

/** Its operands are lines, or `npm:test:*(!e2e)`. */
const concurrently: Launcher = (args, place) => {
  const valued =
    "n names c prefix-colors p prefix l prefix-length m max-processes s success t timestamp-format hide restart-tries restart-after";
  return parseArguments(args, valued).operands.flatMap((text): Next[] => {
    const [, manager, pattern = "", rest] = /^(npm|pnpm|yarn|bun):(\S+)(.*)$/s.exec(text) ?? [];
    if (!manager) return [{ ...place, text }];
    const [, omitted] = /\(!(.+)\)/.exec(pattern) ?? [];
    const [before = "", after] = pattern.replace(/\(!.+\)/, "").split("*");
    const fits = (name: string): boolean =>
      after === undefined ? name === before : name.startsWith(before) && name.endsWith(after);
    const names = scriptNamesIn(place.cwd).filter((name) => fits(name) && !(omitted && new RegExp(omitted).test(name)));
    return names.map((name) => ({ ...place, text: `${manager} run ${name}${rest}` }));
  });
};

/** `glob -c "node --test" "test/**\/*.js"` */
const glob: Launcher = (args, place) => {
  const { operands, values } = parseArguments(args, "c cmd i ignore");
  const [line] = values("c", "cmd");
  const files = line ? globSync(operands, { cwd: place.cwd, ignore: values("i", "ignore"), posix: true }).sort() : [];
  return line ? [{ ...place, text: withArguments(line, files.length > 0 ? files : operands) }] : undefined;
};

/** Its command stands in package.json, under the name of the script that started it. */
const wireit: Launcher = (args, place) => {
  const {
    command,
    dependencies = [],
    env,
  } = manifestIn(place.cwd).wireit?.[String(place.env.npm_lifecycle_event)] ?? {};
  const before = dependencies.map((each): Next => {
    const [, folder = ".", name = ""] =
      /^(?:(\.[^:]*):)?(.*)$/.exec(typeof each === "string" ? each : each.script) ?? [];
    return { cwd: resolve(place.cwd, folder), env: place.env, name, args: [], alone: true };
  });
  const set = Object.entries(env ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === "string");
  const own = { cwd: place.cwd, env: { ...place.env, ...Object.fromEntries(set) } };
  return command ? [...before, { ...own, text: withArguments(command, args) }] : before;
};

export const WRAPPERS = byName<Launcher>({
  "env cross-env": env,
  "cross-env-shell": crossEnvShell,
  "exec command time nice nohup corepack": (args, place) => [
    { ...place, words: parseArguments(args, "n", true).operands },
  ],
  timeout: (args, place) => [{ ...place, words: parseArguments(args, "k s", true).operands.slice(1) }],
  eval: (args, place) => [{ ...place, text: args.join(" ") }],
  sh: shell("sh"),
  bash: shell("bash"),
  zsh: shell("zsh"),
  "run-s run-p npm-run-all npm-run-all2": runAll,
  "concurrently conc": concurrently,
  "glob glob-bin": glob,
  wireit,
  "is-ci": ([inCi, elsewhere], place) => {
    const name = place.env.CI && place.env.CI !== "false" ? inCi : elsewhere;
    return name ? [{ ...place, name, args: [] }] : undefined;
  },
});
