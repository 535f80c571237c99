// What `node --test` is given: the flags and patterns of the project's own script, then the user's.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { programOf } from "../../collect/script/launcher.ts";
import { UsageError } from "../../model/errors.ts";
import { parseArguments } from "../../system/shell/arguments.ts";
import type { ShellCommand } from "../../system/shell/commands.ts";
import type { Scripted } from "../runner.ts";
import { detection } from "./detect.ts";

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
    "test-(shard|timeout|coverage-\\w+)|watch-path|icu-data-dir|openssl-config|dns-result-order|allow-fs-(read|write)",
  ].join("|")})$`,
);
/** Every file gets a process of its own, and the run is measured once. */
const OURS_TO_SET = /^--(test|(experimental-)?test-isolation=.*|experimental-test-coverage|test-coverage-.*)$/;
const NOT_FROM_SCRIPTS = /^--(test-reporter|test-shard|test-rerun-failures|watch|inspect)/;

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

/** Where Node's own options end. What follows is a file, and all after it. */
function optionsEnd(args: readonly string[]): number {
  const isValue = (at: number): boolean => TAKES_VALUE.test(SHORT[args[at - 1] ?? ""] ?? args[at - 1] ?? "");
  const end = args.findIndex((arg, at) => !arg.startsWith("-") && !isValue(at));
  return end < 0 ? args.length : end;
}

/** The file that `node FILE` runs, if it holds node:test's tests. */
function testFileAt(cwd: string, word: string): string | undefined {
  try {
    const path = createRequire(join(cwd, "package.json")).resolve(resolve(cwd, word));
    const text = readFileSync(path, "latin1");
    // A file that imports `run` is a runner of the project's own.
    return detection.inTestFiles.test(text) && !/\{[^}]*\brun\b[^}]*\}.*node:test/.test(text) ? path : undefined;
  } catch {
    return undefined;
  }
}

/** borp hands its files to node:test. */
function readBorp(args: string[]): Scripted {
  const { operands, has, values } = parseArguments(
    args,
    "p pattern c concurrency t timeout r reporter i ignore X coverage-exclude lines branches functions statements",
  );
  const flags = [
    ...(has("expose-gc") ? ["--expose-gc"] : []),
    ...(has("o", "only") ? ["--test-only"] : []),
    ...values("c", "concurrency").map((count) => `--test-concurrency=${count}`),
  ];
  return { paths: operands.length > 0 ? operands : values("p", "pattern"), argsWith: (given) => [...flags, ...given] };
}

export function readScript({ words: [program = "", ...args], cwd }: ShellCommand): Scripted[] | undefined {
  const name = programOf(program);
  if (name === "borp") return [readBorp(args)];
  if (name !== "node" && name !== "tsx") return undefined;
  const end = optionsEnd(args);
  // tsx takes its options anywhere.
  const isRunner = (name === "tsx" ? args : args.slice(0, end)).includes("--test");
  const file =
    isRunner || args.length === end || args.includes("--check") ? undefined : testFileAt(cwd, args[end] as string);
  if (!isRunner && !file) return undefined;
  const { flags, patterns } = splitArguments(file ? args.slice(0, end) : args);
  const tsconfig = flags.find((flag) => flag.startsWith("--tsconfig="));
  const kept = flags.filter((flag) => flag !== tsconfig && !NOT_FROM_SCRIPTS.test(flag));
  return [
    {
      paths: file ? [file] : patterns,
      isOneFile: !isRunner,
      env: tsconfig ? { TSX_TSCONFIG_PATH: tsconfig.slice("--tsconfig=".length) } : undefined,
      argsWith: (given, cwd) => [...(name === "tsx" ? [`--import=${tsxIn(cwd)}`] : []), ...kept, ...given],
    },
  ];
}
