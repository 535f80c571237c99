// The first page, shaped for its template. It is plain HTML, so it reads with scripts off.
import type { Count } from "../model/primitives.ts";
import type { Analysis, Report } from "../model/report.ts";
import { OUTCOMES, STATES } from "../model/words.ts";
import type { DashboardOptions } from "./dashboard.ts";
import { killRate } from "./kill-rate.ts";
import { linkTo } from "./links.ts";
import { largestGaps, nextSteps } from "./next-steps.ts";
import { bandOf, changeOf, counted, figure, percentOf, shareOf } from "./numbers.ts";
import { layOutTreemap } from "./treemap.ts";
import { OUTCOME_WORDS, STATE_WORDS } from "./wording.ts";

interface Figure {
  label: string;
  href: string;
  value: string;
  unit?: string;
  change?: string;
  detail: string;
  /** The meter's parts, in percent. */
  parts: { look: string; from: number; share: number }[];
}

function headlineOf({ verdict, totals: { tests }, findings }: Report): string {
  if (verdict === "INCONCLUSIVE") return "Results are missing, so this run is neither a pass nor a failure.";
  if (verdict === "PASS") {
    if (findings.length > 0)
      return `Nothing blocks. ${counted(findings.length, "warning is", "warnings are")} worth a look.`;
    return tests.passed > 0
      ? "Every result is in, and nothing blocks."
      : "Nothing blocks, but no test is known to have passed.";
  }
  if (tests.failed > 0) return "The suite is red. Start with the failures.";
  const green = tests.passed > 0 && tests["no-result"] === 0;
  if (!green) return "This run falls short.";
  const hollow = findings.some(
    ({ level, code }) => level === "block" && (code === "zero-over-zero" || code === "off-target"),
  );
  return hollow
    ? "The tests pass, but some do not test what they claim to."
    : "The tests pass, but the run falls short.";
}

function ratio(label: string, href: string, count: Count, what: string, before?: Count): Figure {
  const percent = percentOf(count);
  return {
    label,
    href,
    value: percent.replace("%", ""),
    unit: count.total > 0 ? "%" : undefined,
    change: before && changeOf(before, count),
    detail: `${figure(count.covered)} of ${figure(count.total)} ${what}`,
    parts: [{ look: bandOf(count), from: 0, share: shareOf(count) }],
  };
}

function testsFigure({ totals: { tests }, tests: all }: Report): Figure {
  const present = OUTCOMES.filter((outcome) => tests[outcome] > 0);
  let from = 0;
  const parts = present.map((look) => {
    const part = { look, from, share: shareOf({ covered: tests[look], total: all.length }) };
    from += part.share;
    return part;
  });
  const detail = present
    .map((outcome) => `${figure(tests[outcome])} ${OUTCOME_WORDS[outcome].toLowerCase()}`)
    .join(" · ");
  const value = all.length > 0 ? figure(all.length) : "–";
  return { label: "Tests", href: linkTo("tests"), value, detail: detail || "no test results in this evidence", parts };
}

function figuresOf(report: Report): Figure[] {
  const { totals, patch, mutants, baseline, files } = report;
  const sum = (key: keyof Count): number => files.reduce((all, { branches }) => all + (branches?.[key] ?? 0), 0);
  const branches = { covered: sum("covered"), total: sum("total") };
  const before = baseline?.before.totals;
  const changed = patch && { covered: patch.covered, total: patch.covered + patch.missed + patch.notRun };
  return [
    ratio("Whole project", linkTo("files"), totals.project, "coverable lines", before?.project),
    ratio("Executed code", linkTo("files"), totals.executed, "lines in code that ran", before?.executed),
    ...(branches.total > 0
      ? [ratio("Branches", linkTo("files", "", { sort: "branches" }), branches, "known branches")]
      : []),
    testsFigure(report),
    ...(changed ? [ratio("Patch", linkTo("patch"), changed, "changed lines")] : []),
    ...(mutants ? [ratio("Kill rate", linkTo("mutants"), killRate(mutants), "mutants noticed")] : []),
  ];
}

/** What changes no verdict, and still bears on how far to trust it. */
function asidesOf({ tests, waivers, baseline }: Report): { text: string; href: string }[] {
  const aside = (count: number, href: string, one: string, many?: string): { text: string; href: string }[] =>
    count > 0 ? [{ text: counted(count, one, many), href }] : [];
  const waived = linkTo("findings", "", { show: "waivers" });
  return [
    ...aside(tests.filter((test) => test.flaky).length, linkTo("tests", "", { show: "flaky" }), "flaky test"),
    ...aside(tests.filter((test) => test.smoke).length, linkTo("tests", "", { show: "smoke" }), "smoke test"),
    ...aside(waivers.filter((waiver) => waiver.used).length, waived, "waiver in use", "waivers in use"),
    ...aside(waivers.filter((waiver) => !waiver.used).length, waived, "unused waiver"),
    ...aside(baseline?.newFindings.length ?? 0, linkTo("baseline"), "new finding"),
    ...aside(baseline?.fixedFindings.length ?? 0, linkTo("baseline"), "fixed finding"),
  ];
}

export function overviewOf(analysis: Analysis, { source, opinions = [] }: DashboardOptions): object {
  const { report } = analysis;
  const leaves = report.files.map(({ path, state, lines: { covered, missed } }) => ({
    path,
    state,
    lines: { covered: covered.length, total: covered.length + missed.length },
  }));
  return {
    verdict: report.verdict,
    headline: headlineOf(report),
    reasons: report.reasons,
    partial: report.verdict === "INCONCLUSIVE",
    notes: report.notes,
    asides: asidesOf(report),
    figures: figuresOf(report),
    states: STATES.map((state) => {
      const [functions, files] = [report.totals.functions[state], leaves.filter((leaf) => leaf.state === state).length];
      return {
        state,
        ...STATE_WORDS[state],
        functions: figure(functions),
        files: figure(files),
        none: functions + files === 0,
      };
    }),
    steps: nextSteps(analysis, source),
    hasTests: report.tests.length > 0,
    gaps: largestGaps(report),
    tiles: layOutTreemap(leaves),
    opinions: opinions.map(({ name, verdict, reason, rounds }) => ({
      name,
      verdict,
      reason,
      rounds: counted(rounds.length, "round"),
      fallback: rounds.findLast((round) => round.fallback)?.reviewer,
    })),
  };
}
