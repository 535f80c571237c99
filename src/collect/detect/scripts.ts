// What a package's scripts say of its runner.
import { basename } from "node:path";
import type { RunnerName } from "../../model/words.ts";
import { commandsOfScript, type ScriptCommand } from "../shell-words.ts";

/** One start of a runner in a script. */
export interface Scripted {
  runner: RunnerName;
  /** Each flag that says how the tests are set up, with its values. node:test and Deno read their own. */
  flags: string[][];
  env: Record<string, string>;
}

type Arity = "none" | "one" | "many";
const arities = (arity: Arity, names: string): [string, Arity][] => names.split(" ").map((name) => [name, arity]);

/** Those about reporting, watching and coverage are left behind, and so are filters: they would hide owner files. */
const KEPT: Partial<Record<RunnerName, Map<string, Arity>>> = {
  vitest: new Map([
    ...arities("one", "--config --root --dir --project --workspace --mode --environment --configLoader --exclude"),
    ...arities("one", "--pool --maxWorkers --testTimeout --test-timeout --hookTimeout --retry"),
    ...arities("none", "--globals --dom --no-isolate --no-file-parallelism --fileParallelism --isolate"),
  ]),
  jest: new Map([
    ...arities("one", "--config --rootDir --preset --env --testEnvironment --testTimeout --maxWorkers"),
    ...arities("many", "--projects --selectProjects --ignoreProjects --roots --setupFiles --setupFilesAfterEnv"),
    ...arities("many", "--testMatch --testRegex --testPathIgnorePatterns"),
    ...arities("none", "--runInBand --forceExit --ci --clearMocks --resetMocks --restoreMocks --no-watchman"),
  ]),
};
const LONG_NAMES: Partial<Record<RunnerName, Record<string, string>>> = {
  vitest: { "-c": "--config", "-r": "--root" },
  jest: { "-c": "--config", "-i": "--runInBand", "-w": "--maxWorkers" },
};
/** Node's own flags that change how modules load. They are passed on in NODE_OPTIONS. */
const NODE_FLAG =
  /^--(experimental-[\w-]+|no-warnings|expose-gc|max-old-space-size=\d+|(conditions|require|import)=\S+)$/;

/** A bare name or an installed script. Any other path that ends in a runner's name is a file of the project. */
const PROGRAM = /^\w+(@[\w.]+)?$|node_modules\//;

function flagName(runner: RunnerName, word: string): string {
  const name = word.split("=", 1)[0] as string;
  return LONG_NAMES[runner]?.[name] ?? name;
}

function keptFlags(runner: RunnerName, words: string[]): string[][] {
  return words.flatMap((word, at) => {
    const arity = KEPT[runner]?.get(flagName(runner, word));
    if (!arity) return [];
    if (arity === "none" || word.includes("=")) return [[word]];
    const rest = words.slice(at + 1);
    const next = rest.findIndex((each) => each.startsWith("-"));
    const values = rest.slice(0, arity === "one" ? 1 : next < 0 ? undefined : next);
    return [values.map((value) => `${flagName(runner, word)}=${value}`)];
  });
}

function scriptedBy({ words, env }: ScriptCommand): Scripted[] {
  if (words[0] === "echo") return [];
  const programs = words.map((word) => basename(word).replace(/(\.[cm]?js|@[\w.]+)$/, ""));
  const at = programs.findIndex((name, index) => /^(vitest|jest)$/.test(name) && PROGRAM.test(words[index] ?? ""));
  if (at >= 0) {
    const runner = programs[at] as RunnerName;
    const forNode = programs.includes("node") ? words.slice(0, at).filter((word) => NODE_FLAG.test(word)) : [];
    const options = [env.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? "", ...forNode].join(" ").trim();
    const flags = keptFlags(runner, words.slice(at + 1));
    return [{ runner, flags, env: forNode.length > 0 ? { ...env, NODE_OPTIONS: options } : env }];
  }
  if (programs.some((name, index) => name === "deno" && words[index + 1] === "test"))
    return [{ runner: "deno", flags: [], env: {} }];
  return words.includes("--test") || programs.includes("borp") ? [{ runner: "node", flags: [], env: {} }] : [];
}

/** The runners that the script `name` starts, by itself or through other scripts. */
export function scriptedIn(scripts: Record<string, unknown> | undefined, name: string): Scripted[] {
  return commandsOfScript(Object(scripts), name).flatMap(scriptedBy);
}

/** The user's arguments replace the script's flags of the same name. They come first, or a list would swallow them. */
export function withScriptedFlags({ runner, flags }: Scripted, args: string[]): string[] {
  const workers = (name: string): string => (name === "--runInBand" ? "--maxWorkers" : name);
  const given = new Set(args.map((word) => workers(flagName(runner, word))));
  return [...args, ...flags.filter(([word = ""]) => !given.has(workers(flagName(runner, word)))).flat()];
}
