import type { FileEvidence } from "../model/file-evidence.ts";
import type { Mutant } from "../model/mutation.ts";
import { listSome, plural } from "../model/phrases.ts";
import type { Count } from "../model/primitives.ts";
import type { Patch } from "../model/report.ts";
import { lacksExtension } from "../ownership/owner-path.ts";
import type { Context } from "./context.ts";
import { killRate } from "./kill-rate.ts";
import { idleSourceOf } from "./left-suites.ts";
import type { Coverage } from "./states.ts";

export interface Judged {
  failures: string[];
  missing: string[];
  notes: string[];
}

/** Why a total is only a part of the truth. Falling short of a threshold is then no known failure. */
function whyPartial({ options, facts }: Context, total: string, complete: boolean): string | undefined {
  if (options.loneShard) return "this is one shard. It is judged where the shards are merged";
  if (!complete) return "data is missing";
  const chosen = facts.parts.some(({ origin }) => origin === "changed");
  return chosen && (total === "project" || total === "executed")
    ? "only the tests that a change can affect were run"
    : undefined;
}

/** The margin is for a percent such as 66.7, which has no exact binary form. */
function neededFor(percent: number, total: number): number {
  return Math.ceil((percent * total) / 100 - 1e-8);
}

function shortfall(name: string, least: number, { covered, total }: Count): string | undefined {
  const needed = neededFor(least, total);
  if (covered >= needed) return undefined;
  const isMutation = name === "mutation";
  const needs = `${plural(needed, isMutation ? "mutant" : "line")} of ${total.toLocaleString("en-US")}`;
  return `The ${name} threshold of ${least}% is missed: it needs ${needs} ${isMutation ? "killed" : "covered"}, and has ${covered.toLocaleString("en-US")}.`;
}

/** Why a count that does not fall short is no pass either. A change may rightly have no line, or no mutant. */
function doubt(all: readonly Mutant[], name: string, least: number, { covered, total }: Count): string | undefined {
  if (name !== "mutation") {
    return total === 0 && name !== "patch"
      ? `The ${name} threshold of ${least}% has no lines to be judged on.`
      : undefined;
  }
  const errors = all.filter(({ status }) => status === "error").length;
  return covered < neededFor(least, all.length)
    ? `The mutation threshold of ${least}% depends on ${plural(errors, "mutant")} with no result. The report gives each one's cause.`
    : undefined;
}

/** A script with no extension that a test's child ran. Release 0.1.0 did not count it, and its thresholds still hold. */
const isCommand = ({ path, functionsFrom }: FileEvidence): boolean =>
  functionsFrom === "source" && lacksExtension(path);

const sumOf = (counts: Count[]): Count => ({
  covered: counts.reduce((sum, { covered }) => sum + covered, 0),
  total: counts.reduce((sum, { total }) => sum + total, 0),
});

export function judgeThresholds(
  context: Context,
  coverage: Coverage,
  patch: Patch | undefined,
  complete: boolean,
): Judged {
  const commands = context.facts.files.filter(isCommand).map(({ path }) => path);
  // A suite that was only found, and could not run here, changes no verdict.
  const leftOut = new Set([...idleSourceOf(context.facts).map(({ path }) => path), ...commands]);
  const shares = coverage.shares.filter((_, at) => !leftOut.has(coverage.files[at]?.path ?? ""));
  const changed = patch?.files
    .filter(({ path }) => !leftOut.has(path))
    .map(({ covered, missed, notRun }) => ({
      covered: covered.length,
      total: covered.length + missed.length + notRun.length,
    }));
  const mutants = context.facts.mutation?.mutants.filter(({ file }) => !leftOut.has(file));
  const counts: Record<string, Count | undefined> = {
    project: sumOf(shares.map(({ project }) => project)),
    executed: sumOf(shares.map(({ executed }) => executed)),
    patch: changed && sumOf(changed),
    mutation: mutants && killRate(mutants),
  };
  const { patchFault, loneShard } = context.options;
  const judged: Judged = { failures: [], missing: [], notes: [] };
  if (commands.length > 0 && Object.values(context.rules.thresholds).some(Boolean))
    judged.notes.push(`The thresholds leave out scripts with no extension: ${listSome(commands)}.`);
  for (const [name, least] of Object.entries(context.rules.thresholds)) {
    if (!least) continue;
    const count = counts[name];
    if (name === "patch" && !count && patchFault && !loneShard) {
      judged.missing.push(`The patch threshold of ${least}% cannot be judged: ${patchFault}.`);
      continue;
    }
    const noMutants = context.facts.verification?.change?.notMutated ?? "it needs the mutants of mutate or check";
    const needs = name === "mutation" ? noMutants : "it needs --base";
    const why = count ? whyPartial(context, name, complete) : needs;
    if (why || !count) {
      judged.notes.push(`The ${name} threshold was not judged: ${why}.`);
      continue;
    }
    const failure = shortfall(name, least, count);
    const missing = doubt(mutants ?? [], name, least, count);
    if (failure) judged.failures.push(failure);
    else if (missing) judged.missing.push(missing);
  }
  return judged;
}
