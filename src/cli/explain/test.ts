import { listSome, plural } from "../../model/phrases.ts";
import type { Finding, Report, TestReport } from "../../model/report.ts";
import { mostTelling } from "../../model/telling.ts";
import { placeText } from "../../render/links.ts";
import { plain } from "../../render/terminal-text.ts";
import { numberedName, OUTCOME_WORDS, STANDING_WORDS } from "../../render/wording.ts";

const MOST_IN_FULL = 5;
const MOST_LISTED = 40;

function titleOf(test: TestReport): string {
  const project = test.project === undefined ? "" : `[${test.project}] `;
  return plain(`${placeText(test)}  ${project}${numberedName(test.name, test.repeat)}`);
}

function standingText({ outcome, checked, code }: TestReport): string {
  if (!checked) return OUTCOME_WORDS[outcome];
  const link = { flagged: "as", excused: "from", "not-checked": "for", clear: "" }[checked];
  return `${STANDING_WORDS[checked].title}${code ? ` ${link} ${code}` : ""}`;
}

function factsText({ entered, assertions }: TestReport, { functions }: Report): string {
  const names = listSome([...new Set(entered.map((index) => functions[index]?.name ?? ""))], 8);
  const checks = assertions === null ? "not known" : String(assertions);
  return `Assertions executed: ${checks}. Seen to enter: ${names || "no product function"}.`;
}

function linesOn(test: TestReport, report: Report): string[] {
  const isOwn = ({ file, test: name, repeat }: Finding): boolean =>
    file === test.file && name === test.name && repeat === test.repeat;
  const findings = mostTelling(report.findings).filter(isOwn);
  const why = !test.checked
    ? "Only a test that passed is checked."
    : test.checked === "clear"
      ? "No rule accuses it, and none needed an excuse."
      : test.reason;
  return [
    `${standingText(test)}. ${why ?? findings.find(({ code }) => code === test.code)?.message ?? ""}`.trim(),
    ...findings
      .filter(({ code }) => test.checked !== "flagged" || code !== test.code)
      .map(({ code, message }) => `${code}: ${message}`),
    ...(test.outcome === "skipped" ? [] : [factsText(test, report)]),
  ];
}

/** Why each test stands where it does. Of many, only where. */
export function explainTests(tests: readonly TestReport[], report: Report): string {
  if (tests.length <= MOST_IN_FULL) {
    const inFull = (test: TestReport): string[] => [
      titleOf(test),
      ...linesOn(test, report).map((line) => `  ${plain(line, 1000)}`),
    ];
    return tests.map((test) => inFull(test).join("\n")).join("\n\n");
  }
  return [
    ...tests.slice(0, MOST_LISTED).map((test) => `${titleOf(test)}  (${plain(standingText(test))})`),
    `${plural(tests.length, "test")} match. For the reasons, name one: proofline explain FILE:LINE`,
  ].join("\n");
}
