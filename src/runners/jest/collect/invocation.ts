// Runs the project's own Jest from a script that first puts the collector in place: see main.entry.cts.
import { UsageError } from "../../../model/errors.ts";
import { nodePath } from "../../../system/node-path.ts";
import { distPath } from "../../../system/package-files.ts";
import type { Runner } from "../../runner.ts";
import { locateJest } from "../locate.ts";

export const jest: Runner = {
  name: "jest",
  invocation({ cwd, args }) {
    const has = (flag: string): boolean => args.some((arg) => new RegExp(`^${flag}($|=)`).test(arg));
    if (has("--shard"))
      throw new UsageError("Give --shard to proofline, before the `--`, so that the evidence names its shard.");
    if (has("--watch") || has("--watchAll"))
      throw new UsageError("proofline runs the suite once. Leave out --watch and --watchAll.");

    const coverage = has("--(no-)?(collect)?[cC]overage") ? [] : ["--coverage=false"];
    // Last, because a flag that takes a list takes every word after it.
    const ours = [
      ...coverage,
      "--passWithNoTests",
      `--reporters=${distPath("runners/jest/collect/reporter.entry.cjs")}`,
    ];
    return {
      command: nodePath("Jest"),
      args: [distPath("runners/jest/collect/main.entry.cjs"), JSON.stringify(locateJest(cwd)), ...args, ...ours],
      shown: has("--reporters"),
    };
  },
};
