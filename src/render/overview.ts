// The first page, shaped for its template. It is plain HTML, so it reads with scripts off.

import { killRate } from "../analyse/kill-rate.ts";
import { ruleFor } from "../analyse/rules.ts";
import type { Count } from "../model/primitives.ts";
import type { Analysis, Patch, Report } from "../model/report.ts";
import { changesShown, mostTelling } from "../model/telling.ts";
import { FATES, STATES } from "../model/words.ts";
import { FATE_WORDS } from "./baseline-words.ts";
import { isOfChangeAlone } from "./change-words.ts";
import type { DashboardOptions } from "./dashboard-options.ts";
import { linkTo } from "./links.ts";
import { largestGaps, nextSteps } from "./next-steps.ts";
import { bandOf, changeOf, counted, figure, percentOf, shareOf } from "./numbers.ts";
import { layOutTreemap } from "./treemap.ts";
import { commitText, incompleteNotice, STATE_WORDS, testsText } from "./wording.ts";
import { suspectedText, writingCardOf } from "./writing.ts";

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

/** What the verdict comes to. */
function conclusionOf({ verdict, complete, totals: { tests }, findings }: Report): string {
  if (verdict === "INCONCLUSIVE") return "Results are missing, so this run is neither a pass nor a failure.";
  if (verdict === "PASS") {
    if (!complete) return "Nothing blocks in the tests that ran.";
    if (findings.length > 0)
      return `Nothing blocks. ${counted(mostTelling(findings).length, "warning is", "warnings are")} worth a look.`;
    return tests.passed > 0
      ? "Every result is in, and nothing blocks."
      : "Nothing blocks, but no test is known to have passed.";
  }
  if (tests.failed > 0) return "The suite is red. Start with the failures.";
  const green = tests.passed > 0 && tests["no-result"] === 0;
  if (!green) return "This run falls short.";
  return findings.some(({ level, code }) => level === "block" && ruleFor(code)?.kind === "fake")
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

function patchFigure({ covered, missed, notRun, partial }: Patch): Figure {
  const total = covered + missed + notRun;
  const whole = ratio("Patch", linkTo("patch"), { covered, total }, "changed lines");
  if (!partial) return whole;
  const from = shareOf({ covered: covered - partial, total });
  const parts = [
    { look: bandOf({ covered, total }), from: 0, share: from },
    { look: "flagged", from, share: shareOf({ covered: partial, total }) },
  ];
  return { ...whole, parts, detail: `${whole.detail}, ${figure(partial)} only in part` };
}

function testsFigure({ totals: { tests, checked }, tests: all }: Report): Figure {
  // Only a clear pass is drawn green: of the others, that they passed is the very claim in doubt.
  const { passed, ...others } = tests;
  const { clear = passed, ...doubted } = checked ?? {};
  let from = 0;
  const parts = Object.entries({ passed: clear, ...doubted, ...others })
    .filter(([, count]) => count > 0)
    .map(([look, covered]) => {
      const part = { look, from, share: shareOf({ covered, total: all.length }) };
      from += part.share;
      return part;
    });
  const detail = all.length > 0 ? `${figure(clear)} passed and clear` : "no test results in this evidence";
  return { label: "Tests", href: linkTo("tests"), value: all.length > 0 ? figure(all.length) : "–", detail, parts };
}

function figuresOf(report: Report): Figure[] {
  const { totals, patch, mutants, baseline, files } = report;
  const sum = (key: keyof Count): number => files.reduce((all, { branches }) => all + (branches?.[key] ?? 0), 0);
  const branches = { covered: sum("covered"), total: sum("total") };
  const before = report.complete ? baseline?.before.totals : undefined;
  const ofProject = [
    ratio("Whole project", linkTo("files"), totals.project, "coverable lines", before?.project),
    ratio("Executed code", linkTo("files"), totals.executed, "lines in code that ran", before?.executed),
    ...(branches.total > 0
      ? [ratio("Branches", linkTo("files", "", { sort: "branches" }), branches, "known branches")]
      : []),
  ];
  return [
    ...(isOfChangeAlone(report) ? [] : ofProject),
    testsFigure(report),
    ...(patch ? [patchFigure(patch)] : []),
    ...(mutants ? [ratio("Kill rate", linkTo("mutants"), killRate(mutants), "mutants noticed")] : []),
  ];
}

/** What changes no verdict, and still bears on how far to trust it. */
function asidesOf({ totals, tests, findings, waivers, baseline }: Report): { text: string; href: string }[] {
  const aside = (count: number, href: string, one: string, many?: string): { text: string; href: string }[] =>
    count > 0 ? [{ text: counted(count, one, many), href }] : [];
  const waived = linkTo("findings", "", { show: "waivers" });
  const changes = baseline && changesShown(findings, baseline);
  const { excused = 0, "not-checked": unchecked = 0 } = totals.checked ?? {};
  return [
    ...aside(excused, linkTo("tests", "", { show: "excused" }), "excused test"),
    ...aside(unchecked, linkTo("tests", "", { show: "not-checked" }), "test not checked", "tests not checked"),
    ...aside(tests.filter((test) => test.flaky).length, linkTo("tests", "", { show: "flaky" }), "flaky test"),
    ...aside(waivers.filter((waiver) => waiver.used).length, waived, "waiver in use", "waivers in use"),
    ...aside(waivers.filter((waiver) => !waiver.used).length, waived, "unused waiver"),
    ...aside(changes?.fresh ?? 0, linkTo("baseline"), "new finding"),
    ...aside(baseline?.fallen?.length ?? 0, linkTo("baseline"), "function that fell", "functions that fell"),
    ...FATES.flatMap((fate) => {
      const words = FATE_WORDS[fate].title.toLowerCase();
      return aside(
        changes?.gone(fate) ?? 0,
        linkTo("baseline", "", { fate }),
        `old finding ${words}`,
        `old findings ${words}`,
      );
    }),
  ];
}

/** Which run this is. The page's bar has the commit too, but not on a phone. */
function originOf({ tools = [], commit, writtenAt }: DashboardOptions, uncommitted?: boolean): string {
  return [
    tools.length > 0 && `From ${tools.join(", ")}`,
    commit && `Commit ${commitText(commit.slice(0, 8), uncommitted)}`,
    writtenAt && `Report written ${writtenAt.toISOString().slice(0, 16).replace("T", " ")} UTC`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function overviewOf(analysis: Analysis, options: DashboardOptions): object {
  const { source, opinions = [] } = options;
  const { report } = analysis;
  const hasTests = report.tests.length > 0;
  const suspected = suspectedText(report.writing);
  const leaves = report.files.map(({ path, state, lines: { covered, missed } }) => ({
    path,
    state,
    lines: { covered: covered.length, total: covered.length + missed.length },
  }));
  return {
    verdict: report.verdict,
    headline: hasTests ? testsText(report.totals) : conclusionOf(report),
    conclusion: [suspected && `${suspected}.`, hasTests && conclusionOf(report)].filter(Boolean).join(" "),
    reasons: report.reasons,
    origin: originOf(options, analysis.facts.uncommitted),
    incomplete: !isOfChangeAlone(report) && incompleteNotice(report),
    isOfChangeAlone: isOfChangeAlone(report),
    notes: report.notes.map((note) => note.split(/`([^`]+)`/).map((text, at) => ({ text, isCode: at % 2 === 1 }))),
    writing: report.writing && writingCardOf(report.writing),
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
    hasTests,
    gaps: isOfChangeAlone(report) ? [] : largestGaps(report),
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
