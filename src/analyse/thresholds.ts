import { plural } from "../model/phrases.ts";
import type { Count } from "../model/primitives.ts";
import type { Patch, Totals } from "../model/report.ts";
import type { Context } from "./context.ts";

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
  return chosen && total !== "patch" ? "--changed ran only some of the tests" : undefined;
}

/** The margin is for a percent such as 66.7, which has no exact binary form. */
function linesFor(percent: number, { total }: Count): number {
  return Math.ceil((percent * total) / 100 - 1e-8);
}

export function judgeThresholds(context: Context, totals: Totals, patch: Patch | undefined, complete: boolean): Judged {
  const counts: Record<string, Count | undefined> = {
    project: totals.project,
    executed: totals.executed,
    patch: patch && { covered: patch.covered, total: patch.covered + patch.missed + patch.notRun },
  };
  const judged: Judged = { failures: [], missing: [], notes: [] };
  for (const [name, least] of Object.entries(context.rules.thresholds)) {
    if (!least) continue;
    const count = counts[name];
    const why = count ? whyPartial(context, name, complete) : "it needs --base";
    if (why || !count) {
      judged.notes.push(`The ${name} threshold was not judged: ${why}.`);
    } else if (count.total === 0) {
      // A patch may rightly change no coverable line.
      if (name !== "patch") judged.missing.push(`The ${name} threshold of ${least}% has no lines to be judged on.`);
    } else if (count.covered < linesFor(least, count)) {
      const needs = `${plural(linesFor(least, count), "line")} of ${count.total.toLocaleString("en-US")}`;
      judged.failures.push(
        `The ${name} threshold of ${least}% is missed: it needs ${needs} covered, and has ${count.covered.toLocaleString("en-US")}.`,
      );
    }
  }
  return judged;
}
