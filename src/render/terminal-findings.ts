import { groupBy } from "../model/lists.ts";
import { pointerTo } from "../model/phrases.ts";
import type { Finding } from "../model/report.ts";
import { placeText } from "./links.ts";
import { counted } from "./numbers.ts";
import { type Colors, plain } from "./terminal-text.ts";
import { numberedName } from "./wording.ts";

/** Up to here each finding is listed. A longer list is not read, so a few stand for the rest. */
const MOST_IN_FULL = 40;
const MOST_FILES = { block: 20, warn: 8 };
const MOST_IN_A_FILE = 3;

function tallyOf(findings: readonly Finding[]): string {
  return [...groupBy(findings, ({ code }) => code)].map(([code, { length }]) => `${length} ${code}`).join(", ");
}

function listed(findings: readonly Finding[], level: Finding["level"], colors: Colors, inFull: boolean): string[] {
  const label = level === "block" ? colors.red("block") : colors.yellow("warn ");
  const files = [...groupBy(findings, ({ file }) => file).values()];
  const shown = inFull ? files : files.slice(0, MOST_FILES[level]);
  const lines: string[] = [];
  let lastAdvice = "";
  for (const here of shown) {
    for (const alike of groupBy(inFull ? here : here.slice(0, MOST_IN_A_FILE), ({ message }) => message).values()) {
      for (const finding of alike) {
        const place = finding.file === "." ? "" : `  ${plain(placeText(finding))}`;
        const test =
          finding.test && finding.test !== finding.file
            ? `  ${numberedName(plain(finding.test, 120), finding.repeat)}`
            : "";
        lines.push(`  ${label} ${colors.bold(finding.code)}${colors.cyan(place)}${test}`);
      }
      const advice = alike[0].message.replace(pointerTo(alike[0].code), "");
      if (inFull || advice !== lastAdvice) lines.push(`        ${colors.dim(plain(advice))}`);
      lastAdvice = advice;
    }
    const rest = inFull ? [] : here.slice(MOST_IN_A_FILE);
    if (rest.length > 0) lines.push(`        and ${rest.length} more in this file: ${tallyOf(rest)}`);
  }
  const hidden = files.slice(shown.length);
  if (hidden.length > 0) lines.push(`  ${label} in ${counted(hidden.length, "more file")}: ${tallyOf(hidden.flat())}`);
  return lines;
}

/** Those that block come first, and each level is grouped by file. */
export function findingLines(findings: readonly Finding[], colors: Colors): string[] {
  if (findings.length === 0) return [];
  const isOld = ({ known, code }: Finding): boolean => known === true && code !== "collection-failed";
  const current = findings.filter((finding) => !isOld(finding));
  const old = findings.filter(isOld);
  const blocks = current.filter(({ level }) => level === "block");
  const warnings = current.filter(({ level }) => level === "warn");
  return [
    `${colors.bold("Findings")}: ${blocks.length} block, ${findings.length - blocks.length} warn ${colors.dim("(`proofline explain CODE` says more)")}`,
    ...listed(blocks, "block", colors, blocks.length <= MOST_IN_FULL),
    ...listed(warnings, "warn", colors, current.length <= MOST_IN_FULL),
    ...(old.length > 0 ? [`  ${colors.dim("known")} from the baseline: ${tallyOf(old)}`] : []),
  ];
}
