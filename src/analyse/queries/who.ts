import { answersTo } from "../../model/anonymous.ts";
import { UsageError } from "../../model/errors.ts";
import { has } from "../../model/int-set.ts";
import { distinct } from "../../model/lists.ts";
import { nearest } from "../../model/nearest.ts";
import { plural } from "../../model/phrases.ts";
import type { Analysis, FileReport } from "../../model/report.ts";
import type { TestEvidence } from "../../model/test-evidence.ts";
import { type LineIndex, lineIndex, type Ran, type Run, runsByFile, testsIn } from "./line-index.ts";

export interface Answer {
  headline: string;
  /** False where tests that did not run, or did not report, may run it too. */
  complete: boolean;
  /** Owners first. One that is `earlier` is known only from a run before the last. */
  tests: (Pick<TestEvidence, "file" | "name" | "line" | "project" | "outcome"> &
    Omit<Ran, "test"> & { earlier?: true })[];
}

interface Found {
  subject: string;
  ran: Ran[];
  /** What to say when no test ran it. */
  otherwise: string;
  isCoverable?: boolean;
}

function unknown(
  what: string,
  word: string,
  known: string[],
  advice = "Check the name, or run `proofline run` again.",
): UsageError {
  const meant = nearest(word, known) ?? known.find((each) => each.endsWith(`/${word}`) || each.endsWith(`.${word}`));
  return new UsageError(`${what} ${meant ? `Did you mean ${meant}?` : advice}`);
}

function executedUnseen({ facts }: Analysis, onLoad: boolean): string {
  if (onLoad) return "It ran only while a module was loading.";
  return facts.tests.some(({ touches }) => touches)
    ? "It ran outside any test."
    : "It ran, but the evidence has no per-test facts.";
}

function indexOfFile({ report, facts }: Analysis, index: number): LineIndex {
  const { path, owners } = report.files[index] as FileReport;
  const runs = runsByFile(facts, ({ file }) => file === index)[index] ?? [];
  return lineIndex({ runs, owners, functions: report.functions.filter(({ file }) => file === path) }, facts.tests);
}

function atLine(analysis: Analysis, index: number, line: number): Found {
  const { path, state, lines } = analysis.report.files[index] as FileReport;
  const around = analysis.report.functions.find(
    (each) => each.file === path && each.line <= line && line <= each.endLine,
  );
  const subject = `${path}:${line}${around ? ` (${around.name})` : ""}`;
  const ran = indexOfFile(analysis, index).ranBy(line);
  if (lines.covered.includes(line)) {
    return { subject, ran, otherwise: executedUnseen(analysis, has(analysis.facts.files[index]?.loaded ?? "", line)) };
  }
  if (lines.missed.includes(line)) {
    return { subject, ran, otherwise: `Its ${around ? "function" : "file"}'s state is ${around?.state ?? state}.` };
  }
  // A signature or a brace is no coverable line, and whoever names one means its function.
  if (around) return { ...inFunction(analysis, index, around.name), subject: `${around.name}, around ${path}:${line}` };
  return { subject, ran, otherwise: "It is not a coverable line.", isCoverable: false };
}

function inFunction(analysis: Analysis, fileIndex: number, name: string): Found {
  const { path } = analysis.report.files[fileIndex] as FileReport;
  const here = [...analysis.report.functions.filter(({ file }) => file === path).entries()];
  const named = here.filter(([, each]) => answersTo(each.name, name));
  if (named.length === 0)
    throw unknown(
      `${path} has no function ${name}.`,
      name,
      here.map(([, each]) => each.name),
      `If it is nested in another, give its line as ${path}:LINE. If it is new, run \`proofline run\` again.`,
    );
  const { facts } = analysis;
  const entering = (own: number): Run[] =>
    runsByFile(facts, ({ file, functions }) => file === fileIndex && has(functions, own))[fileIndex] ?? [];
  const states = named.map(([, { state }]) => state);
  const onLoad =
    analysis.facts.files[fileIndex]?.functions.some((each) => answersTo(each.name, name) && each.ranOnLoad) ?? false;
  return {
    subject: `${name} in ${path}`,
    ran: named.flatMap(([own, { owners }]) => testsIn(entering(own), owners, facts.tests)),
    otherwise: states.includes("measured") ? executedUnseen(analysis, onLoad) : `Its state is ${states[0]}.`,
  };
}

function inFile(analysis: Analysis, index: number): Found {
  const { path, state, lines } = analysis.report.files[index] as FileReport;
  const ran = lines.covered.flatMap(indexOfFile(analysis, index).ranBy);
  const onLoad = Boolean(analysis.facts.files[index]?.loaded);
  return {
    subject: path,
    ran,
    otherwise: state === "measured" ? executedUnseen(analysis, onLoad) : `Its state is ${state}.`,
  };
}

/** The tests that ran a file, or the line or function of it that `within` names. */
export function whoRan(analysis: Analysis, path: string, within?: string): Answer {
  const paths = analysis.report.files.map((file) => file.path);
  const index = paths.indexOf(path);
  if (index < 0) throw unknown(`The last run has no source file ${path}.`, path, paths);
  const {
    subject,
    ran,
    otherwise,
    isCoverable = true,
  } = within === undefined
    ? inFile(analysis, index)
    : /^\d+$/.test(within)
      ? atLine(analysis, index, Number(within))
      : inFunction(analysis, index, within);

  const ordered = ran.toSorted((a, b) => Number(b.owner) - Number(a.owner) || a.test - b.test);
  const tests = distinct(ordered, ({ test }) => test).map(({ test, owner, via }) => {
    const { file, name, line, project, outcome } = analysis.facts.tests[test] as TestEvidence;
    return { file, name, line, project, outcome, owner, via };
  });
  const { complete, incomplete } = analysis.report;
  const ranIt = `${plural(tests.length, "test")} ran ${subject}`;
  if (complete || !isCoverable) {
    return { headline: tests.length > 0 ? `${ranIt}:` : `No test ran ${subject}. ${otherwise}`, complete, tests };
  }
  const headline =
    tests.length > 0
      ? `At least ${ranIt}. ${incomplete}, so there may be more:`
      : `Which tests run ${subject} is not known. ${incomplete}, and none that reported ran it. Ask again after a complete run.`;
  return { headline, complete, tests };
}
