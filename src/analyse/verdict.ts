import { groupBy } from "../model/lists.ts";
import { listSome, plural } from "../model/phrases.ts";
import type { Finding, Report } from "../model/report.ts";
import { DEFAULT_SUITE } from "../model/union.ts";
import type { Outcome, Stop } from "../model/words.ts";
import { gotIn } from "../model/writing.ts";
import type { Context } from "./context.ts";
import { collectionFailed } from "./findings/collection-failed.ts";
import { WHOLE_RUN } from "./raised.ts";
import type { Coverage } from "./states.ts";
import { judgeThresholds } from "./thresholds.ts";

const MOST_REASONS = 10;
const STOPPED: Record<Stop, string> = {
  cap: "The run reached its time cap, and was stopped. The results so far are kept.",
  stall: "The run stayed silent too long, and was stopped. The results so far are kept.",
  signal: "The run was stopped by a signal. The results so far are kept.",
};

function withCauses(faults: { file: string; message: string }[], rest: string): string[] {
  const reasons = faults.slice(0, MOST_REASONS).map(({ file, message }) => {
    // A last sentence that only leads in to the lines below, as "Its last words:" does, goes with them.
    const cause = (message.trim().split("\n", 1)[0] as string).replace(/(?<=\.) [A-Z][a-z ]*:$/, "");
    return file === WHOLE_RUN || cause.startsWith(file) ? cause : `${file}: ${cause}`;
  });
  const others = faults.slice(MOST_REASONS).map(({ file }) => file);
  return others.length > 0 ? [...reasons, `${rest} ${listSome(others)}.`] : reasons;
}

function testsThat({ facts }: Context, wanted: Outcome, say: (count: number) => string): string[] {
  const tests = facts.tests.filter(({ outcome }) => outcome === wanted);
  const files = [...new Set(tests.map(({ file }) => file))];
  return tests.length > 0 ? [`${plural(tests.length, "test")} ${say(tests.length)}, in ${listSome(files)}.`] : [];
}

function failuresOf(context: Context, findings: readonly Finding[]): string[] {
  const blocks = findings.filter(({ level, outranked }) => level === "block" && !outranked);
  const codes = [...groupBy(blocks, ({ code }) => code)].map(([code, { length }]) => `${length} ${code}`).join(", ");
  const errors = context.facts.faults.filter(({ kind }) => kind === "error");
  const { writing } = context.options;
  return [
    ...(writing && !writing.targets.some(gotIn) ? ["No test of the agent's got in."] : []),
    ...testsThat(context, "failed", () => "failed"),
    ...withCauses(errors, "There were errors too in"),
    ...(blocks.length > 0
      ? [`${plural(blocks.length, "finding")} block${blocks.length === 1 ? "s" : ""}: ${codes}.`]
      : []),
  ];
}

/** One shard, or `--changed`, may rightly have no test, as may a run that was stopped. A whole suite may not. */
function suitesWithNoTest({ facts, options }: Context): string[] {
  const lacking = new Set(facts.missingShards.map(({ suite }) => suite));
  const runs = facts.parts.filter(({ origin }) => origin === "run");
  return [...groupBy(options.loneShard || options.stop ? [] : runs, ({ suite }) => suite)]
    .filter(([suite]) => !lacking.has(suite))
    .filter(([, parts]) => parts.every(({ tests, faults }) => tests.length === 0 && faults.length === 0))
    .map(([suite]) => (suite === DEFAULT_SUITE ? "" : ` in suite ${suite}`))
    .map(
      (where) =>
        `No test was found${where}. Check the runner's config and filters, or start one with \`proofline new\`.`,
    );
}

/** From the facts and not from the findings, so that turning a finding off cannot make missing data pass. */
export function missingOf(context: Context): string[] {
  return [
    ...(context.facts.parts.length === 0 ? ["There is no evidence. Run the tests, or give coverage files."] : []),
    ...suitesWithNoTest(context),
    ...withCauses(collectionFailed(context), "Data is missing too for"),
    ...testsThat(context, "no-result", (count) => (count === 1 ? "has no result" : "have no result")),
    ...(context.facts.verification?.missing ?? []),
  ];
}

/** A gate on a change that could not be judged is no pass. */
function unjudgedIn({ facts, rules, options }: Context): string[] {
  const change = facts.verification?.change;
  if (!change || options.stop) return [];
  const { fix, written, notMutated } = change;
  const unseen = written.filter(({ atBase }) => atBase === "not-checked");
  const isUnproven = fix && unseen.length > 0 && !written.some(({ atBase }) => atBase === "red");
  const cause = unseen[0]?.failure?.message.split("\n", 1)[0] ?? "";
  return [
    ...(isUnproven
      ? [
          `--fix was not judged: ${plural(unseen.length, "new test")} could not be tried on the base's code. ${cause}`.trim(),
        ]
      : []),
    ...(rules.thresholds.mutation && notMutated ? [`The mutation threshold was not judged, as ${notMutated}.`] : []),
  ];
}

/** A known failure outranks a missing result. A run that was stopped from outside says nothing about the code. */
export function verdictOf(
  context: Context,
  coverage: Coverage,
  { findings, patch }: Pick<Report, "findings" | "patch">,
): Pick<Report, "verdict" | "reasons" | "notes"> {
  const { stop } = context.options;
  const gaps = missingOf(context);
  const thresholds = judgeThresholds(context, coverage, patch, !stop && gaps.length === 0);
  const failures = [...failuresOf(context, findings), ...thresholds.failures];
  const missing = [...gaps, ...thresholds.missing, ...(gaps.length + failures.length > 0 ? [] : unjudgedIn(context))];
  const verdict = stop ? "INCONCLUSIVE" : failures.length > 0 ? "FAIL" : missing.length > 0 ? "INCONCLUSIVE" : "PASS";
  return { verdict, reasons: [...(stop ? [STOPPED[stop]] : []), ...failures, ...missing], notes: thresholds.notes };
}
