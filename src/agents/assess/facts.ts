// What we measure before the agent is asked, and the part of it that goes into the prompt.
import { analyse } from "../../analyse/analyse.ts";
import type { Launched } from "../../collect/request.ts";
import { type CheckRequest, check } from "../../guard/check/check.ts";
import { readHidden } from "../../guard/lock/hidden.ts";
import { withoutHidden, withoutHiddenNames } from "../../guard/lock/without-hidden.ts";
import type { ChangedFile } from "../../model/diff.ts";
import { UsageError } from "../../model/errors.ts";
import { distinct } from "../../model/lists.ts";
import type { Report } from "../../model/report.ts";
import { mostTelling } from "../../model/telling.ts";
import { changedLines } from "../../system/git.ts";
import { relativePath } from "../../system/paths.ts";
import { describeStop } from "../../system/watchdog.ts";
import { RunStopped } from "../engine/stopped.ts";
import { type Bench, runTests } from "../write/bench.ts";

export interface Measured {
  /** Absent where no test could be run. */
  report?: Report;
  notes: string[];
  diff?: ChangedFile[];
  /** For each runner that ran, how to run one file with it. */
  runners?: string[];
}

const MOST_FUNCTIONS = 300;
const MOST_ROWS = 20;
const LONGEST_DIFF = 100_000;
const HIDDEN_RAN =
  "Hidden tests ran, and are counted. Their paths, outcomes and findings are shown, but not their names or text. The agent's copy lacks their files.";

function describeRunner(root: string, { runner: { name, usage }, cwd }: Launched): string {
  return `${name}, in ${relativePath(root, cwd) || "."}: ${usage}`;
}

/** A project with no runner yet can still have a requirement assessed. */
export async function measureSuite(bench: Bench): Promise<Measured> {
  try {
    const { evidence, launches } = await bench.borrow(() => runTests(bench));
    const { report } = analyse(evidence);
    const notes = [
      ...(report.verdict === "INCONCLUSIVE" ? report.reasons : []),
      ...(report.incomplete ? [`${report.incomplete}, so more tests may run a function than are counted.`] : []),
      ...(readHidden(bench.home) ? ["Hidden tests were not run, and are not counted."] : []),
    ];
    return { report, notes, runners: distinct(launches.map((each) => describeRunner(bench.root, each))) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { notes: [`No test was run. ${error.message.replaceAll(bench.root, "the project")}`] };
  }
}

/** Every test runs, as the agent may name any function. */
export async function measureChange(request: CheckRequest): Promise<Measured> {
  const { root, base } = request;
  const checked = await check({ ...request, all: true });
  if (checked.stop) throw new RunStopped(`check was stopped: ${describeStop(checked.stop, request)}`, checked.stop);
  const hidden = readHidden(root);
  const evidence = withoutHidden(checked.evidence, hidden);
  const analysis = analyse(evidence, { patch: { base, lines: changedLines(root, base) } });
  const { report } = withoutHiddenNames(analysis, hidden);
  const diff = evidence.parts.flatMap(({ verification }) => verification?.diff?.files ?? []);
  return { report, notes: [...report.notes, ...(hidden ? [HIDDEN_RAN] : [])], diff };
}

function diffLines({ path, hunks, omitted }: ChangedFile): string[] {
  const head = omitted ? `=== ${path} (not shown: ${omitted})` : `=== ${path}`;
  return [head, ...hunks.flatMap(({ before, after, lines }) => [`@@ -${before} +${after} @@`, ...lines])];
}

/** The functions that the input names come first, as a large project's do not all fit. */
export function factsForPrompt({ report, notes, diff, runners }: Measured, input: string) {
  if (!report) return { notes };
  const words = new Set(input.match(/[\p{L}\d_$]+/gu));
  const rank = ({ file, name }: Report["functions"][number]): number =>
    Number(words.has(name.split(".").at(-1) ?? "")) * 2 +
    Number(input.includes(file) || diff?.some(({ path }) => path === file) === true);
  const functions = report.functions.toSorted((a, b) => rank(b) - rank(a)).slice(0, MOST_FUNCTIONS);
  const rows = functions.map(
    ({ file, line, name, state, lines, tests }) =>
      `${file}:${line}\t${name}\t${state}\t${lines.covered}/${lines.total}\t${tests ?? "?"}`,
  );
  const failing = report.tests.filter(({ outcome }) => outcome === "failed");
  const changes = diff?.flatMap(diffLines).join("\n");
  return {
    notes,
    runners: runners?.slice(0, MOST_ROWS).join("\n"),
    tests: report.totals.tests,
    functions: rows.join("\n"),
    moreFunctions: report.functions.length - functions.length,
    failing: failing.slice(0, MOST_ROWS).map(({ file, name }) => ({ file, name })),
    findings: mostTelling(report.findings)
      .slice(0, MOST_ROWS)
      .map(({ code, file, test, message }) => ({ code, file, test, message })),
    check: report.change && { verdict: report.verdict, reasons: report.reasons, answers: report.change.answers },
    changed: diff?.map(({ path, status }) => `${status} ${path}`).join("\n"),
    diff: changes?.slice(0, LONGEST_DIFF),
    isDiffCut: (changes?.length ?? 0) > LONGEST_DIFF,
  };
}
