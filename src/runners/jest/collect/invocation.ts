// Runs the project's own Jest from a script that first puts the collector in place: see main.entry.cts.

import { logOnce } from "../../../collect/log-writer.ts";
import { UsageError } from "../../../model/errors.ts";
import { nodePath } from "../../../system/node-path.ts";
import { distPath } from "../../../system/package-files.ts";
import { versionNotes } from "../../internals.ts";
import { withoutFlags } from "../../rerun-flags.ts";
import type { Invocation, Launch } from "../../runner.ts";
import { NEWEST_MAJOR } from "../internals.ts";
import { locateJest } from "../locate.ts";

const WRITES_TO = /^--(reporters|outputFile|testResultsProcessor)$/;

export function prepareInvocation({ folder, cwd, args: given, settings }: Launch): Invocation {
  const args = settings.rerun ? withoutFlags(given, WRITES_TO, /^--(json|(collect)?[cC]overage)$/) : given;
  const has = (flag: string): boolean => args.some((arg) => new RegExp(`^${flag}($|=)`).test(arg));
  if (has("--shard"))
    throw new UsageError("Give --shard to proofline, before the `--`, so that the evidence names its shard.");
  if (has("--watch") || has("--watchAll"))
    throw new UsageError("proofline runs the suite once. Leave out --watch and --watchAll.");

  const jest = locateJest(cwd);
  logOnce(folder, ...versionNotes("Jest", jest.version, NEWEST_MAJOR));
  const coverage = has("--(no-)?(collect)?[cC]overage") ? [] : ["--coverage=false"];
  // Last, because a flag that takes a list takes every word after it.
  const ours = [...coverage, "--passWithNoTests", `--reporters=${distPath("runners/jest/collect/reporter.entry.cjs")}`];
  return {
    command: nodePath("Jest"),
    args: [distPath("runners/jest/collect/main.entry.cjs"), JSON.stringify(jest), ...args, ...ours],
    shown: has("--reporters"),
  };
}
