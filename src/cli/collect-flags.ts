import type { Command } from "commander";
import { parseCount } from "./flags.ts";

export interface EachFlags {
  each?: string;
  coverage?: string;
  jobs?: number;
}

/** The flags for a project in any language. */
export function withEach(command: Command): Command {
  return command
    .option("--each <command>", "any language: run this once for each owner file, whose path replaces {file}")
    .option("--coverage <file>", "with --each: the coverage file that the command leaves")
    .option("--jobs <n>", "with --each: run this many files at once; needs {n} in --coverage", parseCount);
}
