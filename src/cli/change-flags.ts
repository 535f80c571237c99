import { type Command, Option } from "commander";
import { UsageError } from "../model/errors.ts";
import { RUNNERS } from "../runners/index.ts";
import { defaultBranch, git } from "../system/git.ts";
import { type ReportFlags, withReportFlags } from "./conclude.ts";
import { type LimitFlags, type RootFlags, withLimits, withRoot } from "./flags.ts";

export interface ChangeFlags extends RootFlags, LimitFlags, ReportFlags {
  runner?: string;
  accept?: string[];
}

export function findBase(root: string): string {
  git(root, ["rev-parse", "--git-dir"]);
  const base = defaultBranch(root);
  if (base === undefined)
    throw new UsageError("No default branch was found. Give --base the branch or commit that the change starts from.");
  return base;
}

/** What `check` and `verify` both take. */
export function withChangeFlags(command: Command): Command {
  return withLimits(withReportFlags(withRoot(command)))
    .addOption(
      new Option("--runner <name>", "the test runner, in place of detection").choices(RUNNERS.map(({ name }) => name)),
    )
    .option("--accept <glob...>", "a person accepts the changes to these locked files, tests or configs")
    .argument("[args...]", "after --, arguments for the runner");
}
