import { join, resolve } from "node:path";
import { type Command, Option } from "commander";
import { listed } from "../../guard/verify/given-evidence.ts";
import { verify } from "../../guard/verify/verify.ts";
import { RUNNER_NAMES, type RunnerName } from "../../model/words.ts";
import { plain } from "../../render/terminal-text.ts";
import { changedFiles, changedLines } from "../../system/git.ts";
import { relativePath } from "../../system/paths.ts";
import { conclude, outOf, type ReportFlags, withReportFlags } from "../conclude.ts";
import { type LimitFlags, type RootFlags, rootOf, withLimits, withRoot } from "../flags.ts";
import { newInDiff } from "../new-in-diff.ts";
import { readReport } from "../report-file.ts";

interface Flags extends RootFlags, LimitFlags, ReportFlags {
  runner?: RunnerName;
  evidence?: string[];
  accept?: string[];
}

/** Our own outputs and inputs are no part of the work. */
function uncommittedIn(root: string, ours: readonly string[]): string[] {
  const places = ours.map((path) => `${relativePath(root, resolve(path))}/`);
  const isOurs = (path: string): boolean => places.some((place) => `${path}/`.startsWith(place));
  return changedFiles(root, "HEAD").filter((path) => !isOurs(path) && !/(^|\/)node_modules(\/|$)/.test(path));
}

export function define(command: Command): void {
  withLimits(withReportFlags(withRoot(command)))
    .addOption(new Option("--runner <name>", "the test runner, in place of detection").choices(RUNNER_NAMES))
    .option("--evidence <file...>", "use this evidence of HEAD in place of the re-run")
    .option("--accept <glob...>", "a person accepts the changes to these locked files, tests or configs")
    .argument("[args...]", "after --, arguments for the runner")
    .action(async (args: string[], flags: Flags) => {
      const root = rootOf(flags);
      const out = outOf(root, flags);
      const { base, strict } = flags;
      const request = {
        ...flags,
        root,
        args,
        accept: flags.accept ?? [],
        baseline: flags.baseline === undefined ? undefined : readReport(flags.baseline),
        diagnosticsFile: join(out, "diagnostics.txt"),
        say: (line: string) => console.error(plain(line)),
      };
      await verify(request, ({ evidence, options, checkout, fork }) => {
        const dirty = uncommittedIn(root, [out, ...(flags.evidence ?? [])]);
        const onTree =
          dirty.length > 0 ? [`The tree has uncommitted changes, which count for nothing: ${listed(dirty)}.`] : [];
        // What is new must be told from the commit too, not from the working tree.
        const gates = checkout &&
          fork &&
          base !== undefined && {
            patch: { base, lines: changedLines(checkout, fork) },
            ...(strict && !flags.baseline && { isNew: newInDiff(checkout, fork, evidence) }),
          };
        const notes = [...onTree, ...(options.notes ?? [])];
        return conclude(evidence, root, flags, {
          ...options,
          ...gates,
          notes,
          record: dirty.length === 0,
          narrowed: args.length > 0,
        });
      });
    });
}
