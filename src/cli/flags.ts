import { type Command, InvalidArgumentError } from "commander";
import type { Shard } from "../model/primitives.ts";

export { rootOf } from "../system/project-root.ts";

export interface RootFlags {
  root?: string;
}

export function withRoot(command: Command): Command {
  return command.option("--root <dir>", "the project's folder (default: the current one)");
}

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,5})\/(\d{1,5})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) throw new InvalidArgumentError("Write it as I/N with I from 1 to N, such as 2/4.");
  return { index, count };
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

export function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (!Number.isFinite(seconds) || seconds <= 0) throw new InvalidArgumentError("Give a number of seconds above 0.");
  return seconds;
}

export interface LimitFlags {
  cap?: number;
  stall?: number;
}

export function withLimits(command: Command): Command {
  return command
    .option("--cap <seconds>", "stop after this long (exit 124)", parseSeconds)
    .option("--stall <seconds>", "stop after this long with no sign of life (exit 125)", parseSeconds);
}

export interface PartFlags {
  suite?: string;
  shard?: Shard;
  attempt?: number;
}

/** The flags that say which part of a commit's evidence this is. */
export function withPart(command: Command): Command {
  return command
    .option("--suite <name>", "a name for this suite, where a commit has several")
    .option("--shard <I/N>", "this is shard I of N", parseShard)
    .option("--attempt <n>", "a higher attempt replaces a lower one of the same suite and shard", parseCount);
}
