// summary.md, for a job summary or a pull request. Lists are cut so that it fits in a comment (65,536 characters).

import { tellingSurvivors } from "../analyse/queries/survivors.ts";
import type { Answer, BrokenTest, Change } from "../model/change.ts";
import { aroundDifference } from "../model/compared.ts";
import { DISMISSAL_CODE, type Mutant } from "../model/mutation.ts";
import type { Count } from "../model/primitives.ts";
import type { Comparison, Report } from "../model/report.ts";
import { mostTelling } from "../model/telling.ts";
import { MUTANT_STATUSES } from "../model/words.ts";
import { FATE_WORDS, fallTexts, findingChangesText } from "./baseline-words.ts";
import { AT_BASE_WORDS, byProof, isOfChangeAlone } from "./change-words.ts";
import { placeText } from "./links.ts";
import { changeOf, counted, figure, linesText, percentOf } from "./numbers.ts";
import { shownFinding } from "./shown-findings.ts";
import { functionsText, incompleteNotice, numberedName, testsText, withOverridesShown } from "./wording.ts";

const ROWS = 15;
const FEWER_ROWS = 5;
const MOST_CHARACTERS = 60_000;
const LONGEST_VALUE = 150;
const MARKS: Record<Answer["mark"], string> = { good: "✅", attention: "⚠️", bad: "❌", unknown: "❔", none: "➖" };
const SIGNS = { PASS: "✅", FAIL: "❌", INCONCLUSIVE: "⚠️" };

function oneLine(text: string, limit: number): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

/** Prose that stays text. The word joiner keeps GitHub from making a mention, an issue link or an emoji of it. */
export function prose(text: string, most = 300): string {
  return oneLine(text, most)
    .replace(/[\\`*_[\]<>|~&$!]|^[-+#]/g, "\\$&")
    .replace(/^(\d+)([.)]) /, "$1\\$2 ")
    .replace(/[@#](?=\w)|:(?=\/\/|\w+:)|www(?=\.)/g, "$&\u2060");
}

/** A code span in a table's cell. A backslash before a pipe would undo the pipe's escape, so the two are parted. */
function code(text: string): string {
  const line = oneLine(withOverridesShown(text), 160).replaceAll("\\|", "\\\u2060|").replaceAll("|", "\\|");
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return line === "" ? "" : fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function listing<Item>(
  most: number,
  title: string,
  head: string[],
  items: Item[],
  cells: (item: Item) => string[],
): string[] {
  if (items.length === 0) return [];
  const rest = items.length > most ? [`And ${figure(items.length - most)} more, in the full report.`] : [];
  return [`### ${title} (${figure(items.length)})`, table(head, items.slice(0, most).map(cells)), ...rest];
}

function testCell({ name, ...place }: { file: string; line?: number; name?: string }): string {
  return [code(name ?? ""), code(placeText(place))].filter(Boolean).join("<br>");
}

function brokenCells({ failure, accepted, ...test }: BrokenTest): string[] {
  const title = `${testCell(test)}${accepted ? "<br>accepted" : ""}`;
  const { message = "", expected, actual } = failure ?? {};
  if (expected === undefined || actual === undefined) return [title, "", code(message)];
  const values = aroundDifference({ expected, actual }, LONGEST_VALUE);
  return [title, code(values.expected), code(values.actual)];
}

function changeBlocks({ answers, written, broken }: Change, source: boolean, rows: number): string[] {
  return [
    answers.map(({ mark, question, answer }) => `- ${MARKS[mark]} **${prose(question)}** ${prose(answer)}`).join("\n"),
    ...listing(rows, "Behaviour that changed", ["The base's test", "Expected", "Now gets"], broken, (test) =>
      brokenCells(source ? test : { ...test, failure: undefined }),
    ),
    ...listing(rows, "New and edited tests", ["Test", "Passes here, and"], byProof(written), (test) => [
      testCell(test),
      AT_BASE_WORDS[test.atBase],
    ]),
  ];
}

function baselineBlocks({ fallen = [], fixedFindings }: Comparison, rows: number): string[] {
  const unfixed = mostTelling(fixedFindings).flatMap(({ fate = "fixed", ...finding }) =>
    fate === "fixed" ? [] : [{ ...finding, fate }],
  );
  return [
    ...listing(rows, "Functions that fell", ["Function", "Before", "Now"], fallen, (each) => [
      testCell(each),
      ...fallTexts(each).map((text) => prose(text)),
    ]),
    ...listing(rows, "Findings that are gone, but not fixed", ["Was", "On", "Why"], unfixed, (each) => [
      code(each.code),
      testCell({ file: each.file, name: each.test }),
      FATE_WORDS[each.fate].meaning,
    ]),
  ];
}

function survivorCells({ file, line, operator, original, replacement, advice = "" }: Mutant): string[] {
  const edit = original === undefined ? prose(operator) : `${code(original)} → ${code(replacement ?? "") || "removed"}`;
  return [code(placeText({ file, line })), edit, prose(advice)];
}

function totalsTable(report: Report): string {
  const { totals, patch, baseline, complete } = report;
  const cell = (count: Count, before?: Count): string => {
    const change = before && changeOf(before, count);
    const lines = `${figure(count.covered)} of ${counted(count.total, "line")}`;
    return `**${percentOf(count)}** · ${lines}${change ? ` · ${change} points` : ""}`;
  };
  // What is missing would read as a fall.
  const before = complete ? baseline?.before.totals : undefined;
  const changed = patch ? [{ covered: patch.covered, total: patch.covered + patch.missed + patch.notRun }] : [];
  if (isOfChangeAlone(report)) return changed.map((count) => `Changed lines covered: ${cell(count)}`).join("");
  return table(
    ["Project", "Executed code", ...changed.map(() => "Patch")],
    [[cell(totals.project, before?.project), cell(totals.executed, before?.executed), ...changed.map((c) => cell(c))]],
  );
}

function tallies(report: Report): string {
  const { totals, findings, mutants, waivers, baseline, change, patch } = report;
  const statuses = MUTANT_STATUSES.map(
    (status) => `${figure(mutants?.filter((mutant) => mutant.status === status).length ?? 0)} ${status}`,
  );
  const waived = waivers.filter((waiver) => waiver.used).length;
  return [
    !isOfChangeAlone(report) && `- Functions: ${functionsText(totals)}`,
    mutants && !change && `- Mutants: ${statuses.join(", ")}`,
    waived > 0 && `- Waivers in use: ${figure(waived)}`,
    baseline && `- Since the baseline: ${findingChangesText(findings, baseline)}`,
    patch?.partial && `- Changed lines that ran only in part: ${figure(patch.partial)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export interface SummaryOptions {
  title?: string;
  /** Of the full report. */
  url?: string;
  /** False leaves out all that quotes the source, or a value. */
  source?: boolean;
}

function summaryOf(report: Report, { title, url, source = true }: SummaryOptions, rows: number): string {
  const bullets = (texts: string[]): string =>
    [
      ...texts.slice(0, rows).map((text) => prose(text)),
      ...(texts.length > rows ? [`And ${texts.length - rows} more.`] : []),
    ]
      .map((text) => `- ${text}`)
      .join("\n");
  const failed = report.tests.filter((test) => test.outcome === "failed");
  const gaps = report.patch?.files.filter((file) => file.missed.length + file.notRun.length > 0 || file.partial) ?? [];
  const notice = !isOfChangeAlone(report) && incompleteNotice(report);
  const [answers = "", ...onChange] = report.change ? changeBlocks(report.change, source, rows) : [];
  // The table of changed behaviour says the same, with the values.
  const findings = mostTelling(report.findings).filter((each) => !(report.change && each.code === "behaviour-changed"));
  const dismissals = report.waivers.filter((each) => each.code === DISMISSAL_CODE && each.used);
  const blocks = [
    `## ${SIGNS[report.verdict]} Proofline: ${report.verdict}${title ? ` · ${prose(title)}` : ""}`,
    answers,
    report.tests.length > 0 ? `**${testsText(report.totals)}**` : !answers && "This evidence has no test results.",
    bullets(report.reasons),
    notice ? `**Incomplete.** ${prose(notice)}` : "",
    totalsTable(report),
    tallies(report),
    ...listing(rows, "Failed tests", ["Test", "Where"], failed, (test) => [
      code(numberedName(test.name, test.repeat)),
      code(placeText(test)),
    ]),
    ...onChange,
    ...listing(rows, "Findings", ["Level", "Test", "What was seen"], findings, (finding) => [
      `${finding.level === "block" ? "**block**" : "warn"} ${code(finding.code)}`,
      [code(numberedName(finding.test ?? "", finding.repeat)), code(placeText(finding))].filter(Boolean).join("<br>"),
      prose(shownFinding(finding).message),
    ]),
    ...listing(rows, "Files with uncovered changes", ["File", "Missed", "Not run", "Partly run"], gaps, (file) => [
      code(file.path),
      ...[file.missed, file.notRun, file.partial ?? []].map((lines) => oneLine(linesText(lines), 120)),
    ]),
    ...(report.baseline ? baselineBlocks(report.baseline, rows) : []),
    ...listing(
      rows,
      "Bugs that no test would notice",
      ["Where", "Edit", "The test to write"],
      tellingSurvivors(report.mutants ?? []),
      (mutant) => survivorCells(source ? mutant : { ...mutant, original: undefined, advice: undefined }),
    ),
    ...listing(rows, "Dismissed survivors", ["Where", "Reason"], dismissals, (each) => [
      code(placeText(each)),
      code(each.reason),
    ]),
    ...(report.notes.length > 0 ? ["### Notes", bullets(report.notes)] : []),
    url ? `[Open the full report](<${url.replace(/[<>\s]/g, encodeURIComponent)}>)` : "",
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

export function renderSummary(report: Report, options: SummaryOptions = {}): string {
  const summary = summaryOf(report, options, ROWS);
  return summary.length <= MOST_CHARACTERS ? summary : summaryOf(report, options, FEWER_ROWS);
}
