// The terminal's part on failed tests: each error once, with the values that it compared.
import { structuredPatch } from "diff";
import { foldFailures } from "../analyse/queries/failures.ts";
import { aroundDifference, type Compared } from "../model/compared.ts";
import { listSome } from "../model/phrases.ts";
import type { TestError, TestEvidence, Timeout } from "../model/test-evidence.ts";
import { placeText } from "./links.ts";
import { counted } from "./numbers.ts";
import { andMore, type Colors, plain } from "./terminal-text.ts";
import { numberedName } from "./wording.ts";

const MOST_ERRORS = 10;
const MOST_NAMED = 3;
const MOST_LINES = 16;
const WIDTH = 240;

const TIMEOUT_CAUSES: Record<Timeout["kind"], string> = {
  "busy-loop": "a busy loop",
  "never-settles": "a promise that never settles",
  "pending-timer": "a pending timer",
  "open-socket": "an open socket or a child process",
};

function firstLines(lines: string[]): string[] {
  const left = lines.length - MOST_LINES;
  return left > 1 ? [...lines.slice(0, MOST_LINES), `… and ${counted(left, "more line")}`] : lines;
}

/** Two short values, one above the other, or else the lines in which they differ. */
export function comparedLines(compared: Compared, { green, red }: Colors): string[] {
  if (!`${compared.expected}${compared.actual}`.includes("\n")) {
    const { expected, actual } = aroundDifference(compared, WIDTH - 2);
    return [green(`Expected: ${plain(expected, WIDTH)}`), red(`Actual:   ${plain(actual, WIDTH)}`)];
  }
  const { hunks } = structuredPatch("", "", `${compared.expected}\n`, `${compared.actual}\n`, "", "", { context: 2 });
  const lines = hunks.flatMap((hunk, at) => [...(at > 0 ? [" …"] : []), ...hunk.lines]);
  const painted = lines.map((line) => {
    const text = plain(`${line.slice(0, 1)} ${line.slice(1)}`, WIDTH);
    return line.startsWith("-") ? green(text) : line.startsWith("+") ? red(text) : text;
  });
  return [`${green("- expected")} ${red("+ actual")}`, ...firstLines(painted)];
}

function errorLines({ message, at, expected, actual }: TestError, colors: Colors): string[] {
  const [first = "", ...rest] = message.split("\n").filter((line) => line.trim() !== "");
  const headline = `${plain(first, WIDTH)}${at ? ` (${plain(placeText(at))})` : ""}`.trim();
  if (expected !== undefined && actual !== undefined) return [headline, ...comparedLines({ expected, actual }, colors)];
  return [headline, ...firstLines(rest.map((line) => plain(line, WIDTH)))];
}

function causeLines({ timeout, error }: TestEvidence, colors: Colors): string[] {
  if (!timeout) return error ? errorLines(error, colors) : [];
  const last = timeout.path.at(-1);
  const where = last
    ? `The last product line it reached is ${plain(placeText(last))}.`
    : "No product line was recorded.";
  return [`Timed out on ${TIMEOUT_CAUSES[timeout.kind]}. ${where}`];
}

function testLine(test: TestEvidence, colors: Colors): string {
  const title = test.name === test.file ? "" : numberedName(test.name, test.repeat);
  const name = plain(`${test.project ? `[${test.project}] ` : ""}${title}`, 160);
  return `  ${colors.red("fail ")} ${colors.cyan(plain(placeText(test)))}  ${name}`.trimEnd();
}

export function failureLines(tests: readonly TestEvidence[], colors: Colors): string[] {
  const groups = foldFailures(tests);
  if (groups.length === 0) return [];
  // A runner explains an assertion that failed. Only we can explain a timeout.
  groups.sort(([a], [b]) => Number(Boolean(b.timeout)) - Number(Boolean(a.timeout)));
  const lines = groups.slice(0, MOST_ERRORS).flatMap((alike) => {
    const others = alike.slice(MOST_NAMED);
    const files = plain(listSome([...new Set(others.map(({ file }) => file))]));
    const folded = others.length > 0 ? [`and ${counted(others.length, "more test")} with this error, in ${files}`] : [];
    return [
      ...alike.slice(0, MOST_NAMED).map((test) => testLine(test, colors)),
      ...[...folded, ...causeLines(alike[0], colors)].filter(Boolean).map((line) => `        ${line}`),
    ];
  });
  const rest = groups.slice(MOST_ERRORS).flat();
  return [colors.bold("Failed tests"), ...lines, ...andMore(0, rest.length, "test")];
}
