// The first page's answer to "what do I do next?": failures and findings, worst first, then the largest gaps.

import { foldFailures } from "../analyse/queries/failures.ts";
import { tellingSurvivors } from "../analyse/queries/survivors.ts";
import { ruleFor } from "../analyse/rules.ts";
import { aroundDifference, type Compared } from "../model/compared.ts";
import { groupBy } from "../model/lists.ts";
import { TIMEOUT_WORDS } from "../model/phrases.ts";
import type { Analysis, Report } from "../model/report.ts";
import { mostTelling } from "../model/telling.ts";
import type { TestEvidence } from "../model/test-evidence.ts";
import { WEAKNESS_TITLES } from "../model/weakness.ts";
import type { State } from "../model/words.ts";
import type { ShownFinding } from "./chunks.ts";
import type { Edited } from "./edited-part.ts";
import { linkTo, linkToFile, linkToFinding, linkToTest, placeText } from "./links.ts";
import { type Band, bandOf, counted, figure, percentOf, shareOf } from "./numbers.ts";
import { shownFinding } from "./shown-findings.ts";
import { findingTitle, headlineOf, STATE_WORDS, testTitle, withoutColours } from "./wording.ts";

/** Rows of a group that are in view, and that are in the page at all. The Findings view has every one. */
const SHOWN = 4;
const KEPT = 200;
const GAPS = 7;
const LONGEST_VALUE = 160;

export interface Row {
  name: string;
  href: string;
  place?: string;
  message?: string;
  values?: Compared;
  /** A behaviour on each side of a change. */
  sides?: [before: Edited, after: Edited];
  /** Lines of source. */
  code?: string;
  /** A mutant. */
  swap?: { original: string; replacement: string };
  tag?: string;
  alike?: string;
  finding?: string;
  isNew?: boolean;
}

export interface Step {
  tone: "bad" | "warn" | "lost";
  level: string;
  title: string;
  code?: string;
  href: string;
  count: string;
  /** What holds for every row. */
  message?: string;
  shown: Row[];
  folded: Row[];
  more: string;
  unlisted?: string;
}

export function stepOf(head: Pick<Step, "tone" | "level" | "title" | "code" | "href" | "message">, rows: Row[]): Step {
  const shown = rows.length <= SHOWN + 1 ? rows.length : SHOWN;
  return {
    ...head,
    count: figure(rows.length),
    shown: rows.slice(0, shown),
    folded: rows.slice(shown, KEPT),
    more: figure(rows.length - shown),
    unlisted: rows.length > KEPT ? figure(rows.length - KEPT) : undefined,
  };
}

function errorText({ error, timeout }: TestEvidence): string | undefined {
  if (timeout) return `It ran out of time. ${TIMEOUT_WORDS[timeout.kind]}`;
  return headlineOf(error?.message ?? "").slice(0, 240);
}

/** The two values of a failure, each on one short line. */
export function valuesOf({ expected, actual }: Partial<Compared> = {}): Compared | undefined {
  if (expected === undefined || actual === undefined) return undefined;
  const flat = (text: string): string => withoutColours(text).replace(/\s*\n\s*/g, " ");
  return aroundDifference({ expected: flat(expected), actual: flat(actual) }, LONGEST_VALUE);
}

export function failures({ report, facts }: Analysis, source: boolean): Step[] {
  const failed = facts.tests.slice(0, report.tests.length).filter(({ outcome }) => outcome === "failed");
  const rows = foldFailures(failed).map(
    ([test, ...alike]): Row => ({
      name: testTitle(test.name, test.repeat),
      href: linkToTest(test),
      place: placeText(test.error?.at ?? test),
      alike: alike.length > 0 ? `${counted(alike.length, "more test")} with this error` : undefined,
      message: source || test.timeout ? errorText(test) : undefined,
      values: source ? valuesOf(test.error) : undefined,
    }),
  );
  const href = linkTo("tests", "", { show: "failed" });
  return rows.length === 0
    ? []
    : [
        {
          ...stepOf({ tone: "bad", level: "Failed", title: "Failing tests", href }, rows),
          count: figure(failed.length),
        },
      ];
}

export function findingStep(findings: ShownFinding[], fresh: ReadonlySet<string>): Step {
  const { code, tone, label, title, message } = findings[0] as ShownFinding;
  const shared = findings.every((finding) => finding.message === message) ? message : ruleFor(code)?.gist;

  const rows = findings.map(
    (finding, index): Row => ({
      name: findingTitle(finding),
      href: linkToFinding(finding),
      place: finding.test === undefined ? undefined : placeText(finding),
      message: shared || finding.message === findings[index - 1]?.message ? undefined : finding.message,
      finding: finding.id,
      isNew: fresh.has(finding.id),
    }),
  );
  return stepOf({ tone, level: label, title, code, href: linkTo("findings", "", { code }), message: shared }, rows);
}

function survivors({ mutants = [] }: Report): Step[] {
  const survived = tellingSurvivors(mutants);
  const rows = [...groupBy(survived, (mutant) => mutant.weakness)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([weakness, group]) => ({
      name: WEAKNESS_TITLES[weakness],
      href: linkTo("mutants", "", { weakness }),
      place: counted(group.length, "survivor"),
    }));
  const head = { tone: "warn", level: "Survived", title: "Lines with a planted bug that no test noticed" } as const;
  return rows.length === 0
    ? []
    : [{ ...stepOf({ ...head, href: linkTo("mutants") }, rows), count: figure(survived.length) }];
}

export function nextSteps(analysis: Analysis, source: boolean): Step[] {
  const { findings, baseline } = analysis.report;
  const fresh = new Set(baseline?.newFindings);
  const groups = [
    ...groupBy(mostTelling(findings).map(shownFinding), ({ level, code }) => `${level} ${code}`).values(),
  ];
  return [
    ...failures(analysis, source),
    ...groups.map((group) => findingStep(group, fresh)),
    ...survivors(analysis.report),
  ];
}

export interface Gap {
  name: string;
  place?: string;
  href: string;
  state: State;
  stateTitle: string;
  meter?: { band: Band; share: number; percent: string };
  missed: string;
  total: string;
}

/** Where one more test would cover the most. Lost data is no gap: what it covered is not known. */
export function largestGaps({ functions, files }: Report): Gap[] {
  const places =
    functions.length > 0
      ? functions
      : files.map(({ path, state, lines: { covered, missed } }) => {
          const lines = { covered: covered.length, total: covered.length + missed.length };
          return { file: path, name: undefined, line: undefined, state, lines };
        });
  return places
    .filter(({ state, lines }) => state !== "collection-failed" && lines.covered < lines.total)
    .sort((a, b) => b.lines.total - b.lines.covered - (a.lines.total - a.lines.covered))
    .slice(0, GAPS)
    .map(({ file, name, line, state, lines }) => ({
      name: name ?? file,
      place: name && placeText({ file, line }),
      href: linkToFile(file, line),
      state,
      stateTitle: STATE_WORDS[state].title,
      meter:
        state === "measured" ? { band: bandOf(lines), share: shareOf(lines), percent: percentOf(lines) } : undefined,
      missed: figure(lines.total - lines.covered),
      total: figure(lines.total),
    }));
}
