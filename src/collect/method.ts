import type { Config } from "../model/config.ts";
import { UsageError } from "../model/errors.ts";
import type { EachPlan } from "./each/run-files.ts";
import type { Choice } from "./request.ts";

export type Method = { kind: "runners" } | { kind: "command"; command: string } | ({ kind: "each" } & EachPlan);

const WAYS = ["runner", "command", "each"] as const;

/** How the tests are to be run. What the flags choose replaces what the config does. */
export function methodOf(flags: Choice, config: Config): Method {
  const isFlagged = WAYS.some((way) => flags[way] !== undefined);
  const from = isFlagged ? flags : config;
  const [first, second] = WAYS.filter((way) => from[way] !== undefined).map((way) =>
    isFlagged ? `--${way}` : `"${way}"`,
  );
  if (second) throw new UsageError(`${first} and ${second} are two ways to run the tests. Keep one.`);

  const { each, command } = from;
  if (each === undefined && (flags.coverage !== undefined || flags.jobs !== undefined))
    throw new UsageError("--coverage and --jobs go with --each 'CMD {file}'. Flags for the runner go after `--`.");
  if (command?.trim() === "") throw new UsageError("--command is empty. Give the command that runs the tests.");
  if (each === undefined) return command === undefined ? { kind: "runners" } : { kind: "command", command };

  const coverage = flags.coverage ?? config.coverage;
  if (!coverage) throw new UsageError("--each needs --coverage FILE: the coverage file that the command leaves.");
  // The config's number is for the config's file, and may not suit another.
  const jobs = flags.jobs ?? (flags.coverage === undefined ? config.jobs : undefined) ?? 1;
  return { kind: "each", each, coverage, jobs };
}
