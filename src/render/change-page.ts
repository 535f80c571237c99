// The first page of a change, shaped for its template. It is plain HTML; the script draws the diff below it.
import type { Analysis, Report } from "../model/report.ts";
import { concernsOf } from "./change-concerns.ts";
import { isOfChangeAlone, MARK_SIGNS } from "./change-words.ts";
import type { DashboardOptions } from "./dashboard-options.ts";
import { fileWords, gapWords, NO_NEW_TEST, resultWords } from "./diff-words.ts";
import { linkTo } from "./links.ts";
import { counted, figure, percentOf } from "./numbers.ts";
import type { ShownDiff } from "./shown-diff.ts";
import { uncrossedAnswers } from "./uncrossed-answers.ts";
import { testTitle, withOverridesShown } from "./wording.ts";

/** With scripts off. */
const MOST_FILES = 500;
const MOST_TESTS = 5;

function sizeOf({ files, outside }: ShownDiff): string {
  const sum = (key: "added" | "removed"): number => files.reduce((all, { counts }) => all + (counts?.[key] ?? 0), 0);
  const unshown = files.filter(({ omitted }) => omitted).length;
  return [
    `${counted(files.length, "file")}, +${figure(sum("added"))} −${figure(sum("removed"))}`,
    unshown > 0 && `${figure(unshown)} of them not shown`,
    outside && `${figure(outside)} more outside this project's folder`,
  ]
    .filter(Boolean)
    .join("; ");
}

function totalsOf(report: Report): string | undefined {
  if (isOfChangeAlone(report)) return undefined;
  return `Covered: ${percentOf(report.totals.project)} of the project, ${percentOf(report.totals.executed)} of what was executed`;
}

function outlineOf({ files, tests, crossed }: ShownDiff): object[] {
  return files.slice(0, MOST_FILES).map((file) => ({
    path: withOverridesShown(file.path),
    ...fileWords(file),
    gaps: gapWords(file.gaps),
    functions: file.functions.map(({ name, tests: own }) => ({
      name,
      none: crossed && own?.length === 0 && NO_NEW_TEST,
      tests: own?.slice(0, MOST_TESTS).flatMap((at) => {
        const test = tests[at];
        return test ? { name: testTitle(test.name), result: resultWords(test) } : [];
      }),
      more: own && own.length > MOST_TESTS && figure(own.length - MOST_TESTS),
    })),
  }));
}

/** Undefined for a report that is of no change. Evidence from before diffs were kept has the answers alone, or the patch. */
export function changePageOf(
  analysis: Analysis,
  diff: ShownDiff | undefined,
  { source, pullRequest }: DashboardOptions,
): object | undefined {
  const { report } = analysis;
  const base = (report.change ?? diff ?? (pullRequest ? report.patch : undefined))?.base;
  if (base === undefined) return undefined;
  const { steps, elsewhere } = concernsOf(analysis, diff, source);
  const links = { passes: linkTo("tests"), noticed: report.mutants?.length ? linkTo("mutants") : linkTo("patch") };
  const answers = (report.change?.answers ?? uncrossedAnswers(analysis)).map((answer) => ({
    ...answer,
    sign: MARK_SIGNS[answer.mark],
    href: links[answer.id as keyof typeof links],
  }));
  return {
    base,
    size: diff && sizeOf(diff),
    subjects: diff?.subjects?.map(withOverridesShown),
    totals: totalsOf(report),
    answers,
    isCrossed: report.change !== undefined,
    hasPatchAlone: !diff && report.patch !== undefined,
    concerns: steps,
    isSettled: report.verdict === "PASS" && answers.every(({ mark }) => mark === "good" || mark === "none"),
    elsewhere: elsewhere > 0 && counted(elsewhere, "finding"),
    outline: diff && outlineOf(diff),
    unlisted: diff && diff.files.length > MOST_FILES && counted(diff.files.length - MOST_FILES, "more file"),
  };
}
