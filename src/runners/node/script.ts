// What `node --test` is given: the flags and patterns of the project's own script, then the user's.

import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { commandsOfScript, packageScripts, type ScriptCommand } from "../../collect/shell-words.ts";
import { UsageError } from "../../model/errors.ts";
import type { Scripted } from "../runner.ts";
import { programOf } from "../script-flags.ts";

export interface NodeArguments {
  /** Each in one word, as `--import=tsx`. */
  flags: string[];
  patterns: string[];
}

const SHORT: Record<string, string> = { "-r": "--require", "-C": "--conditions" };
const TAKES_VALUE = new RegExp(
  `^--(${[
    "import|require|(experimental-)?loader|conditions|env-file(-if-exists)?|disable-warning|unhandled-rejections",
    "experimental-(config-file|default-type|test-isolation)|input-type|redirect-warnings|title|localstorage-file|tsconfig",
    "test-(concurrency|global-setup|isolation|(name|skip)-pattern|random-seed|reporter(-destination)?|rerun-failures)",
    "test-(shard|timeout|coverage-\\w+)",
  ].join("|")})$`,
);
/** Every file gets a process of its own, and the run is measured once. */
const OURS_TO_SET = /^--(test|(experimental-)?test-isolation=.*|experimental-test-coverage|test-coverage-.*)$/;
const NOT_FROM_SCRIPTS = /^--(test-reporter|test-shard|watch)/;

export function splitArguments(words: readonly string[]): NodeArguments {
  const found: NodeArguments = { flags: [], patterns: [] };
  for (let at = 0; at < words.length; at++) {
    const word = SHORT[words[at] as string] ?? (words[at] as string);
    if (!word.startsWith("-")) found.patterns.push(word);
    else if (word !== "--") found.flags.push(TAKES_VALUE.test(word) ? `${word}=${words[++at] ?? ""}` : word);
  }
  return { ...found, flags: found.flags.filter((flag) => !OURS_TO_SET.test(flag)) };
}

function tsxIn(cwd: string): string {
  try {
    return pathToFileURL(createRequire(join(cwd, "package.json")).resolve("tsx")).href;
  } catch {
    throw new UsageError(
      `The test script in ${cwd} uses tsx, which is not installed. Install the project's dependencies.`,
    );
  }
}

const programAt = ({ words }: ScriptCommand): number =>
  words.includes("--test") ? words.findIndex((word) => /^(node|tsx)$/.test(basename(word))) : -1;

/** From `test` if it comes to `node --test`, else from the first script that does. */
export function scriptedArguments(cwd: string): NodeArguments & Pick<ScriptCommand, "env"> {
  const scripts = packageScripts(cwd);
  const commands = ["test", ...Object.keys(scripts)]
    .map((name) => commandsOfScript(scripts, name).filter((command) => programAt(command) >= 0))
    .find((found) => found.length > 0);
  const [first] = commands ?? [];
  if (!first || !commands) return { flags: [], patterns: [], env: {} };
  const wordsOf = (command: ScriptCommand): string[] => command.words.slice(programAt(command) + 1);
  const computedAt = wordsOf(first).findIndex((word) => /^(\$|`)/.test(word));
  const flags = splitArguments(wordsOf(first).slice(0, computedAt < 0 ? undefined : computedAt)).flags.filter(
    (flag) => !NOT_FROM_SCRIPTS.test(flag),
  );
  const patterns = commands.flatMap((command) => splitArguments(wordsOf(command)).patterns);
  // Only a shell knows what `$(find …)` gives. Files named as tests, in any dialect, are the nearest thing.
  const isComputed = computedAt >= 0;
  const isTsx = basename(first.words[programAt(first)] as string) === "tsx";
  const tsconfig = flags.find((flag) => flag.startsWith("--tsconfig="));
  return {
    flags: [...(isTsx ? [`--import=${tsxIn(cwd)}`] : []), ...flags.filter((flag) => flag !== tsconfig)],
    patterns: isComputed ? ["**/*.{test,spec}.?([cm])[jt]s?(x)"] : patterns,
    env: { ...first.env, ...(tsconfig && { TSX_TSCONFIG_PATH: tsconfig.slice("--tsconfig=".length) }) },
  };
}

/** Only says that a command starts node:test. Its flags are read at the launch, by `scriptedArguments`. */
export function readScript({ words }: ScriptCommand): Scripted | undefined {
  const isOurs = words.includes("--test") || words.map(programOf).includes("borp");
  return isOurs ? { env: {}, argsWith: (given) => given } : undefined;
}
