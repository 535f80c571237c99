// The first page, shaped for its template. It is plain HTML, so it reads with scripts off.
import type { Count } from "../model/primitives.ts";
import type { Analysis, Report } from "../model/report.ts";
import { OUTCOMES, STATES } from "../model/words.ts";
import type { DashboardOptions } from "./dashboard-options.ts";
import { killRate } from "./kill-rate.ts";
import { linkTo } from "./links.ts";
import { largestGaps, nextSteps } from "./next-steps.ts";
import { bandOf, changeOf, counted, figure, percentOf, shareOf } from "./numbers.ts";
import { layOutTreemap } from "./treemap.ts";
import { incompleteNotice, OUTCOME_WORDS, STATE_WORDS } from "./wording.ts";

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

function headlineOf({ verdict, complete, totals: { tests }, findings }: Report): string {
  if (verdict === "INCONCLUSIVE") return "Results are missing, so this run is neither a pass nor a failure.";
  if (verdict === "PASS") {
    if (!complete) return "Nothing blocks in the tests that ran.";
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

function testsFigure({ totals: { tests }, tests: all, findings }: Report): Figure {
  // A pass with a finding is not drawn green: that it passed is the very claim in doubt.
  const named = new Set(findings.flatMap(({ file, test }) => (test === undefined ? [] : `${file}\0${test}`)));
  const doubted = all.filter(({ outcome, file, name }) => outcome === "passed" && named.has(`${file}\0${name}`)).length;
  const { passed, ...others } = tests;
  let from = 0;
  const parts = Object.entries({ passed: passed - doubted, doubted, ...others })
    .filter(([, count]) => count > 0)
    .map(([look, covered]) => {
      const part = { look, from, share: shareOf({ covered, total: all.length }) };
      from += part.share;
      return part;
    });
  const detail = OUTCOMES.filter((outcome) => tests[outcome] > 0)
    .map((outcome) => {
      const but = outcome === "passed" && doubted > 0 ? `, ${figure(doubted)} with findings` : "";
      return `${figure(tests[outcome])} ${OUTCOME_WORDS[outcome].toLowerCase()}${but}`;
    })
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

/** Which run this is. The page's bar has the commit too, but not on a phone. */
function originOf({ tools = [], commit, writtenAt }: DashboardOptions): string {
  return [
    tools.length > 0 && `From ${tools.join(", ")}`,
    commit && `Commit ${commit.slice(0, 8)}`,
    writtenAt && `Report written ${writtenAt.toISOString().slice(0, 16).replace("T", " ")} UTC`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function overviewOf(analysis: Analysis, options: DashboardOptions): object {
  const { source, opinions = [] } = options;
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
    origin: originOf(options),
    incomplete: incompleteNotice(report),
    notes: report.notes,
    asides: asidesOf(report),
    figures: figuresOf(report),
    states: STATES.map((state) => {
      const functions = report.totals.functions[state];
      const files = leaves.filter((leaf) => leaf.state === state).length;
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
