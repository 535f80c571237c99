// Reads a script's command for a runner that is an npm package with a command of its own.
import { basename } from "node:path";
import type { ScriptCommand } from "../collect/shell-words.ts";
import type { Scripted } from "./runner.ts";

type Arity = "none" | "one" | "many";

export interface Flags {
  program: string;
  /** Those about reporting, watching and coverage are left behind, and so are filters: they would hide owner files. */
  kept: Map<string, Arity>;
  longNames: Record<string, string>;
  /** Flags that another one replaces too. */
  replacedBy?: Record<string, string>;
}

export const arities = (arity: Arity, names: string): [string, Arity][] =>
  names.split(" ").map((name) => [name, arity]);

/** Node's own flags that change how modules load. They are passed on in NODE_OPTIONS. */
const NODE_FLAG =
  /^--(experimental-[\w-]+|no-warnings|expose-gc|max-old-space-size=\d+|(conditions|require|import)=\S+)$/;

/** A bare name or an installed script. Any other path that ends in a runner's name is a file of the project. */
const PROGRAM = /^\w+(@[\w.]+)?$|node_modules\//;

export const programOf = (word: string): string => basename(word).replace(/(\.[cm]?js|@[\w.]+)$/, "");

function flagName({ longNames }: Flags, word: string): string {
  const name = word.split("=", 1)[0] as string;
  return longNames[name] ?? name;
}

function keptFlags(flags: Flags, words: string[]): string[][] {
  return words.flatMap((word, at) => {
    const arity = flags.kept.get(flagName(flags, word));
    if (!arity) return [];
    if (arity === "none" || word.includes("=")) return [[word]];
    const rest = words.slice(at + 1);
    const next = rest.findIndex((each) => each.startsWith("-"));
    const values = rest.slice(0, arity === "one" ? 1 : next < 0 ? undefined : next);
    return [values.map((value) => `${flagName(flags, word)}=${value}`)];
  });
}

export function readCommand(flags: Flags, { words, env }: ScriptCommand): Scripted | undefined {
  const at = words.findIndex((word) => programOf(word) === flags.program && PROGRAM.test(word));
  if (at < 0) return undefined;
  const forNode = words.map(programOf).includes("node")
    ? words.slice(0, at).filter((word) => NODE_FLAG.test(word))
    : [];
  const options = [env.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? "", ...forNode].join(" ").trim();
  const settingOf = (word: string): string => flags.replacedBy?.[flagName(flags, word)] ?? flagName(flags, word);
  const kept = keptFlags(flags, words.slice(at + 1));
  return {
    env: forNode.length > 0 ? { ...env, NODE_OPTIONS: options } : env,
    // The user's come first, or a list would swallow them.
    argsWith: (given) => [
      ...given,
      ...kept.filter(([word = ""]) => !given.map(settingOf).includes(settingOf(word))).flat(),
    ],
  };
}
