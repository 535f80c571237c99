import { join } from "node:path";
import { type Command, Option } from "commander";
import { adviseOnOpenBugs } from "../../agents/write/doubted-mutants.ts";
import { collect } from "../../collect/collect.ts";
import { capLeft } from "../../collect/ending.ts";
import { methodOf } from "../../collect/method.ts";
import { loadConfig } from "../../config/load.ts";
import type { Config } from "../../model/config.ts";
import { UsageError } from "../../model/errors.ts";
import { listSome, plural } from "../../model/phrases.ts";
import { describeProgress } from "../../mutate/execute/progress.ts";
import { type Mutated, mutate } from "../../mutate/mutate.ts";
import { createParseCache, parseWhile } from "../../mutate/plan/parse-cache.ts";
import type { Scope } from "../../mutate/plan/plan.ts";
import { allOf, readScopeOfChanges, resolveScopeOfTargets, scopeOfFunctions } from "../../mutate/plan/scope.ts";
import { findMissingTargets } from "../../mutate/targets/missing.ts";
import { plain } from "../../render/terminal-text.ts";
import { RUNNERS } from "../../runners/index.ts";
import { delayOptimizer } from "../../system/optimizer.ts";
import { type EachFlags, withEach } from "../collect-flags.ts";
import { conclude, outOf, type ReportFlags, withReportFlags } from "../conclude.ts";
import {
  type LimitFlags,
  type PartFlags,
  parseCount,
  type RootFlags,
  rootOf,
  withLimits,
  withPart,
  withRoot,
} from "../flags.ts";
import { listMutableSources, parseSeed, readTargets } from "../mutation-flags.ts";
import { diagnosticsPath } from "../out-folder.ts";
import { liveLine, progressLine } from "../progress.ts";

interface Flags extends RootFlags, ReportFlags, LimitFlags, PartFlags, EachFlags {
  runner?: string;
  targets?: string;
  sample?: number;
  seed: number;
  workers?: number;
  reuse: boolean;
}

const CACHE_FILE = "mutation-cache.jsonl";

/** Worked out before the tests run, so that a wrong path is refused at once. */
async function scopeOf(root: string, config: Config, paths: string[], { base, targets }: Flags): Promise<Scope> {
  const scopes: Scope[] = [];
  if (paths.length > 0) scopes.push(await resolveScopeOfTargets(root, paths, listMutableSources(root, config)));
  if (base !== undefined) scopes.push(readScopeOfChanges(root, base));
  if (targets !== undefined) {
    const functions = readTargets(targets);
    const missing = await findMissingTargets(root, functions, listMutableSources(root, config));
    if (missing.length > 0) {
      throw new UsageError(
        plain(`${targets} names what the source lacks: ${listSome(missing)}. Run proofline targets again.`),
      );
    }
    scopes.push(scopeOfFunctions(functions));
  }
  return allOf(scopes);
}

async function runMutate(operands: string[], flags: Flags): Promise<void> {
  // Commander drops the `--`, so the runner's arguments are counted from the end.
  const dashes = process.argv.indexOf("--");
  const split = operands.length - (dashes === -1 ? 0 : process.argv.length - dashes - 1);
  const paths = operands.slice(0, split);
  const args = operands.slice(split);
  const root = rootOf(flags);
  const config = loadConfig(root);
  const out = outOf(root, flags);
  const method = methodOf(flags, config);
  if (method.kind === "command") {
    throw new UsageError(
      '"command" in the config gives no per-test facts, which mutants need. Give --runner or --each.',
    );
  }
  const each = method.kind === "each" ? method : undefined;
  const scope = await scopeOf(root, config, paths, flags);

  const announce = (line: string): void => console.error(plain(line));
  delayOptimizer();
  const began = performance.now();
  const tests = progressLine();
  const mutants = liveLine(describeProgress);
  // A shard is of the mutants. Each needs the whole suite, as any test may be the one that kills.
  const request = {
    ...flags,
    runners: RUNNERS,
    root,
    config,
    args,
    shard: undefined,
    diagnosticsFile: diagnosticsPath(out),
  };
  const parse = createParseCache();
  const collecting = collect({ ...request, progress: tests.show, announce }).finally(tests.end);
  void parseWhile(collecting, root, listMutableSources(root, config), parse);
  const baseline = await collecting;
  const cap = capLeft(flags.cap, began);
  const options = {
    ...flags,
    root,
    config,
    launches: baseline.launches,
    each,
    scope,
    parse,
    cap,
    cache: join(out, CACHE_FILE),
    onProgress: mutants.show,
  };
  const { evidence, stop, reused }: Mutated = baseline.stop
    ? { ...baseline, reused: 0 }
    : await mutate(baseline.evidence, options).finally(mutants.end);

  await conclude(adviseOnOpenBugs(evidence, root), root, flags, {
    stop: stop ?? undefined,
    loneShard: flags.shard !== undefined,
    text:
      reused > 0 ? `Reused the results of ${plural(reused, "mutant")}, whose code and tests are unchanged.` : undefined,
  });
}

export function define(command: Command): void {
  withRoot(command)
    .usage("[options] [source...] [-- args...]")
    .argument(
      "[source...]",
      "files, folders, globs or FILE:FUNCTION to mutate (default: all source); after --: arguments for the runner",
    )
    .addOption(
      new Option("--runner <name>", "the test runner (default: detected)").choices(
        RUNNERS.flatMap((runner) => ("mutate" in runner ? runner.name : [])),
      ),
    )
    .option("--targets <file>", "mutate only the functions that proofline targets wrote to this file")
    .option("--sample <n>", "test at most this many mutants, with an equal quota for each operator", parseCount)
    .option("--seed <n>", "another seed draws another sample", parseSeed, 1)
    .option("--workers <n>", "how many test files run at once (default: one for each core)", parseCount)
    .option("--no-reuse", "test every mutant anew, whatever an earlier run found");
  withReportFlags(withLimits(withPart(withEach(command)))).action(runMutate);
  const describe = {
    "--base": "mutate only the functions that changed since this commit",
    "--shard": "test part I of N of the mutants",
  };
  for (const option of command.options)
    option.description = describe[option.long as keyof typeof describe] ?? option.description;
}
