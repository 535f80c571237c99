import { type Command, Option } from "commander";
import { collect } from "../../collect/collect.ts";
import { loadConfig } from "../../config/load.ts";
import { findAffectedTests } from "../../guard/affected/affected-tests.ts";
import type { Config } from "../../model/config.ts";
import { plain } from "../../render/terminal-text.ts";
import { RUNNERS } from "../../runners/index.ts";
import { delayOptimizer } from "../../system/optimizer.ts";
import { type EachFlags, withEach } from "../collect-flags.ts";
import { conclude, outOf, type ReportFlags, withReportFlags } from "../conclude.ts";
import { type LimitFlags, type PartFlags, type RootFlags, rootOf, withLimits, withPart, withRoot } from "../flags.ts";
import { diagnosticsPath, fullestEvidencePath } from "../out-folder.ts";
import { progressLine } from "../progress.ts";

interface RunFlags extends RootFlags, ReportFlags, PartFlags, LimitFlags, EachFlags {
  runner?: string;
  command?: string;
  changed?: string;
  trace?: string;
}

/** Undefined where the whole suite must run. */
function changedTests(root: string, ref: string, config: Config, out: string): string[] | undefined {
  const { files, all, reasons } = findAffectedTests(root, ref, config, fullestEvidencePath(out));
  const chosen = all ? "every test file" : `${files.length} test ${files.length === 1 ? "file" : "files"}`;
  console.error(
    plain(`Running ${chosen} for the changes since ${ref}${reasons.length > 0 ? `: ${reasons.join("; ")}` : ""}.`),
  );
  return all ? undefined : files;
}

async function run(args: string[], flags: RunFlags): Promise<void> {
  delayOptimizer();
  const root = rootOf(flags);
  const config = loadConfig(root);
  const out = outOf(root, flags);
  const only = flags.changed === undefined ? undefined : changedTests(root, flags.changed, config, out);
  const progress = progressLine();
  const request = {
    ...flags,
    runners: RUNNERS,
    root,
    config,
    args,
    only,
    diagnosticsFile: diagnosticsPath(out),
    progress: progress.show,
    onOutput: (chunk: Buffer): void => void process.stderr.write(chunk),
    announce: (line: string): void => console.error(plain(line)),
  };
  const { evidence, stop } = await collect(request).finally(progress.end);
  await conclude(evidence, root, flags, {
    stop: stop ?? undefined,
    loneShard: flags.shard !== undefined,
  });
}

export function define(command: Command): void {
  withRoot(command)
    .argument("[args...]", "after --: arguments for the runner, such as test files")
    .addOption(
      new Option("--runner <name>", "the test runner (default: detected)").choices(RUNNERS.map(({ name }) => name)),
    )
    .option("--command <command>", "measure any JavaScript command by V8's counters, with no per-test facts")
    .option("--changed <ref>", "run only the test files that the changes since this commit can affect")
    .option("--trace <pattern>", "record the calls of the tests whose file or name matches");
  withReportFlags(withLimits(withPart(withEach(command)))).action(run);
}
