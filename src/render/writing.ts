// What `agent write` did, in the words that the terminal and the page share.
import type { Count } from "../model/primitives.ts";
import { gotIn, type SuspectedBug, suspectedIn, type Writing, type WrittenTarget } from "../model/writing.ts";
import { quoted } from "../system/shell/quote.ts";
import { linkTo } from "./links.ts";
import { counted, figure, percentOf } from "./numbers.ts";
import { tableLines } from "./terminal-table.ts";
import { type Colors, plain } from "./terminal-text.ts";

const MOST_CODE_LINES = 12;
const FATES: Record<SuspectedBug["fate"], string> = {
  failing: "The agent left it failing.",
  withdrawn: "The agent took it out.",
  bent: "The agent changed it to fit the product, which was refused.",
};
const EARLIER = "An earlier run found it, and the function is unchanged.";
const DECIDE = "Either the product or the expectation is wrong. Decide which: no such case was let in.";

function timeText(seconds: number): string {
  const whole = Math.round(seconds);
  return seconds < 59.5 ? `${seconds.toFixed(1)} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

function countText(count: Count): string {
  return count.total === 0 ? "–" : `${percentOf(count)} (${figure(count.covered)}/${figure(count.total)})`;
}

function rowOf(target: WrittenTarget) {
  const { before, after, rounds, seconds, file } = target;
  return {
    ...target,
    href: linkTo("file", file),
    look: gotIn(target) ? "PASS" : target.outcome === "skipped" ? "" : "FAIL",
    gotIn: gotIn(target),
    lines: [countText(before.lines), countText(after.lines)],
    kills: [countText(before.kills), countText(after.kills)],
    time: timeText(seconds),
    rounds: rounds.map(({ objections, newlyKilled }) => ({
      objections,
      passed:
        objections.length === 0 &&
        `Passed the gates, and kills ${counted(newlyKilled, "mutant")} that nothing killed before.`,
    })),
  };
}

/** For a headline. It blocks nothing, as the expectation may be what is wrong. */
export function suspectedText(writing: Writing | undefined): string | undefined {
  const count = writing ? suspectedIn(writing).length : 0;
  return count > 0 ? `${counted(count, "suspected bug waits", "suspected bugs wait")} for your decision` : undefined;
}

export function writingCardOf(writing: Writing) {
  const { targets, seconds } = writing;
  const rounds = targets.reduce((sum, each) => sum + each.rounds.length, 0);
  const tested = `${targets.filter(gotIn).length} of ${counted(targets.length, "function")} got a test`;
  return {
    summary: `${tested}, in ${counted(rounds, "round")} and ${timeText(seconds)}`,
    rows: targets.map(rowOf),
    decide: DECIDE,
    bugs: suspectedIn(writing).map((bug) => ({
      ...bug,
      fate: bug.isEarlier ? EARLIER : FATES[bug.fate],
      dismiss: `proofline agent write --dismiss ${quoted(`${bug.file}:${bug.name}`, false)}`,
      isCompared: bug.expected !== undefined && bug.actual !== undefined,
    })),
  };
}

export function writingLines(writing: Writing, colors: Colors): string[] {
  const { summary, rows, bugs } = writingCardOf(writing);
  const table = tableLines([
    ["", "Lines", "Kill rate", "Rounds", "Time", "Result"],
    ...rows.map(({ file, name, lines, kills, rounds, time, outcome }) => [
      plain(`${file}:${name}`, 120),
      lines.join(" → "),
      kills.join(" → "),
      figure(rounds.length),
      time,
      outcome,
    ]),
  ]);
  const ends = rows.map(({ name, path, url, reason, gotIn }) => {
    if (!gotIn) return `  ${plain(`${name}: ${reason}`, 1000)}`;
    return `  ${plain(url ? `Submitted ${path}: ${url}` : `Wrote ${path}`, 4096)}`;
  });
  const suspected = bugs.flatMap(({ file, name, test, code, message, expected, actual, isCompared, fate, dismiss }) => [
    "",
    `${colors.bold(colors.yellow("Suspected bug"))} in ${plain(`${file}:${name}`)}: ${plain(test)}`,
    ...code.split("\n", MOST_CODE_LINES).map((line) => `  | ${plain(line.replaceAll("\t", "  "))}`),
    `  ${plain(isCompared ? `Expected ${expected}, and got ${actual}.` : message)}`,
    `  ${fate} ${DECIDE}`,
    `  Mend the function. Or, if it is right: ${plain(dismiss, 4096)}`,
  ]);
  const headline = [summary, suspectedText(writing)].filter(Boolean).join(". ");
  return [colors.bold(headline), ...(rows.length > 0 ? [...table, "", ...ends] : []), ...suspected];
}
