import { untestedFunctions } from "../analyse/queries/untested.ts";
import type { Count } from "../model/primitives.ts";
import type { Analysis, Comparison, Patch, Report } from "../model/report.ts";
import { mostTelling } from "../model/telling.ts";
import type { Verdict } from "../model/words.ts";
import { fallTexts, findingChangesText } from "./baseline-words.ts";
import { isOfChangeAlone } from "./change-words.ts";
import { placeText } from "./links.ts";
import { changeOf, counted, figure, percentOf, rangesText } from "./numbers.ts";
import { changeLines } from "./terminal-change.ts";
import { failureLines } from "./terminal-failures.ts";
import { findingLines } from "./terminal-findings.ts";
import { renderSurvivors } from "./terminal-survivors.ts";
import { andMore, type Colors, plain } from "./terminal-text.ts";
import { functionsText, incompleteNotice, testsText } from "./wording.ts";
import { writingLines } from "./writing.ts";

const MOST_UNTESTED = 5;
const MOST_PATCH_FILES = 10;
const MOST_FALLEN = 20;
const MOST_NOTES = 8;

function untestedLines(report: Report, colors: Colors): string[] {
  // The answers speak of a change's own gaps, and the table of kills names those of what was mutated.
  const untested = report.change || report.mutants ? [] : untestedFunctions(report);
  if (untested.length === 0) return [];
  const lines = untested.slice(0, MOST_UNTESTED).map((each) => {
    const size = colors.dim(`(${counted(each.lines.total, "line")})`);
    return `  ${colors.cyan(plain(placeText(each)))}  ${plain(each.name, 120)}  ${size}`;
  });
  return [colors.bold("Untested functions"), ...lines, ...andMore(MOST_UNTESTED, untested.length, "function")];
}

function share(count: Count): string {
  if (count.total === 0) return "no lines";
  return `${percentOf(count)} (${figure(count.covered)} of ${counted(count.total, "line")})`;
}

function patchLines({ base, covered, missed, notRun, partial, files }: Patch): [string, ...string[]] {
  const total = covered + missed + notRun;
  if (total === 0) return [`no coverable line changed since ${plain(base)}`];
  const gaps = files.filter((file) => file.missed.length + file.notRun.length > 0 || file.partial);
  const some = (word: string, lines: number[] = []): string =>
    lines.length ? `  ${word} ${plain(rangesText(lines), 80)}` : "";
  return [
    `${percentOf({ covered, total })} since ${plain(base)}: ${figure(covered)} covered${partial ? ` (${figure(partial)} only in part)` : ""}, ${figure(missed)} missed, ${figure(notRun)} not run`,
    ...gaps
      .slice(0, MOST_PATCH_FILES)
      .map(
        (f) =>
          `  ${plain(f.path)}${some("missed", f.missed)}${some("not run", f.notRun)}${some("partly run", f.partial)}`,
      ),
    ...andMore(MOST_PATCH_FILES, gaps.length, "file"),
  ];
}

function fallenLines({ baseline }: Report, colors: Colors): string[] {
  const fallen = baseline?.fallen ?? [];
  if (fallen.length === 0) return [];
  const lines = fallen
    .slice(0, MOST_FALLEN)
    .map(
      (each) => `  ${colors.cyan(plain(placeText(each)))}  ${plain(each.name, 120)}  ${fallTexts(each).join(" → ")}`,
    );
  return [colors.bold("Functions that fell"), ...lines, ...andMore(MOST_FALLEN, fallen.length, "function")];
}

function baselineLine({ totals, findings, complete }: Report, baseline: Comparison): string {
  const { before, fallen = [], tests } = baseline;
  const changes = (["project", "executed"] as const).flatMap((total) => {
    const points = complete && changeOf(before.totals[total], totals[total]);
    return points ? [`${total} ${points}`] : [];
  });
  const gone = tests.filter(({ after }) => after === null).length;
  const skipped = tests.filter(({ before, after }) => before !== null && after === "skipped").length;
  return [
    ...changes,
    findingChangesText(findings, baseline),
    ...(fallen.length > 0 ? [`${counted(fallen.length, "function")} fell`] : []),
    ...(gone > 0 ? [`${counted(gone, "test")} removed`] : []),
    ...(skipped > 0 ? [`${counted(skipped, "test")} now skipped`] : []),
  ].join("; ");
}

function totalLines(report: Report, colors: Colors): string[] {
  const { totals, tests, patch, baseline, waivers } = report;
  const row = (label: string, text: string, ...below: string[]): string[] => [
    `${colors.bold(label.padEnd(10))} ${text}`,
    ...below.map((line) => `         ${line}`),
  ];
  const notice = incompleteNotice(report);
  const unused = waivers.filter(({ used }) => !used).length;
  const ofProject = [
    ...row("Functions", functionsText(totals)),
    ...row("Project", `${share(totals.project)}${colors.dim("  all coverable lines")}`),
    ...row("Executed", `${share(totals.executed)}${colors.dim("  leaves out what was not run or not collected")}`),
    ...(notice ? row("Incomplete", colors.yellow(plain(notice))) : []),
  ];
  return [
    ...(tests.length > 0 ? row("Tests", testsText(totals)) : []),
    ...(isOfChangeAlone(report) ? [] : ofProject),
    ...(patch ? row("Patch", ...patchLines(patch)) : []),
    ...(baseline ? row("Baseline", baselineLine(report, baseline)) : []),
    ...(waivers.length > 0 ? row("Waivers", `${waivers.length - unused} used, ${unused} unused`) : []),
  ];
}

export interface TerminalOptions {
  colors: Colors;
  /** The path of the dashboard. */
  page?: string;
  /** A command's own lines, shown before the totals. */
  text?: string;
}

/** The summary. What matters most comes last, where a terminal leaves it in view. */
export function renderTerminal(analysis: Analysis, { colors, page, text }: TerminalOptions): string {
  const { report } = analysis;
  const notes = report.notes.slice(0, MOST_NOTES).map((note) => `${colors.dim("Note:")} ${plain(note)}`);
  const details = [
    failureLines(analysis.facts.tests, colors),
    findingLines(mostTelling(report.findings), colors),
    untestedLines(report, colors),
    fallenLines(report, colors),
    [renderSurvivors(report, colors)].filter(Boolean),
    report.writing ? writingLines(report.writing, colors) : [],
    text ? [text.trimEnd()] : [],
    [...notes, ...andMore(MOST_NOTES, report.notes.length, "note")],
  ];
  // It leads, and comes again among the totals, as the details may push it out of view.
  const leads = report.tests.length > 0 && details.some((lines) => lines.length > 0);
  const sections = [
    report.change ? changeLines(report.change, colors) : leads ? [colors.bold(testsText(report.totals))] : [],
    ...details,
    [...totalLines(report, colors), ...(page ? [`${colors.bold("Report".padEnd(10))} ${plain(page, 4096)}`] : [])],
    report.reasons.map((reason) => `- ${plain(reason)}`),
  ];
  return sections.map((lines) => (lines.length > 0 ? `\n${lines.join("\n")}\n` : "")).join("");
}

/** Never coloured: scripts match it whole. */
export function verdictLine(verdict: Verdict): string {
  return `VERDICT: ${verdict}\n`;
}
