import type { Command } from "commander";
import { type PartFlags, type RootFlags, withPart, withRoot } from "./flags.ts";

export interface InputFlags extends RootFlags, PartFlags {
  test?: string;
  map?: string[];
}

/** The arguments and flags of the commands that read coverage files. */
export function withInputs(command: Command): Command {
  return withPart(withRoot(command))
    .argument("<file...>", "coverage or evidence files, folders of them, or quoted globs")
    .option("--test <path>", "the test file that all this coverage belongs to")
    .option(
      "--map <FROM=TO>",
      "paths under FROM are under TO in the root (repeatable)",
      (rule, rules: string[] = []) => [...rules, rule],
    );
}
