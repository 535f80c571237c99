// What a re-run shows, computed from its evidence by the analysis that every report uses.
import { answersTo } from "../../model/anonymous.ts";
import {
  CANDIDATE_SUITE,
  type CandidateTask,
  EXISTING_SUITE,
  type MutantPlan,
  type RerunFacts,
} from "../../model/candidate.ts";
import type { Evidence, Part } from "../../model/evidence.ts";
import { hashText } from "../../model/hash.ts";
import { distinct, groupBy } from "../../model/lists.ts";
import type { Mutant } from "../../model/mutation.ts";
import type { Analysis, FunctionReport, Report } from "../../model/report.ts";
import { isOfSuite } from "../../model/suites.ts";
import type { TestEvidence } from "../../model/test-evidence.ts";
import { evidenceOf } from "../../model/union.ts";
import { familyOf, withoutExtension } from "../../ownership/owner-path.ts";
import { analyse } from "../analyse.ts";
import { describeLeftSuite, leftSuitesOf } from "../left-suites.ts";
import { numbered, testName } from "../numbered.ts";

type Outcome = RerunFacts["outcome"];

/** An owner file, and the source path and function that its path names. */
interface Owned {
  path: string;
  target: string;
  name: string;
}

function ownedIn({ functions }: Report, { path, target, name }: Owned): FunctionReport | undefined {
  const named = functions.filter((each) => answersTo(each.name, name) && withoutExtension(each.file) === target);
  return named.find(({ file }) => familyOf(file) === familyOf(path)) ?? named[0];
}

/** The function whose mutants a re-run is to try, and the test files that enter it already. */
export function mutantPlan(report: Report, owned: Owned): MutantPlan | null {
  const found = ownedIn(report, owned);
  if (!found) return null;
  const index = report.functions.indexOf(found);
  const existing = distinct(report.tests.filter(({ entered }) => entered.includes(index)).map(({ file }) => file));
  return { of: { file: found.file, name: found.name }, existing };
}

/** Of one test or file over its runs. A run with no result never rounds up to a pass. */
function overRuns(seen: Outcome[]): Outcome {
  if (seen.includes("flaky") || (seen.includes("passed") && seen.includes("failed"))) return "flaky";
  return (["failed", "no-result", "passed", "skipped"] as const).find((each) => seen.includes(each)) ?? "no-result";
}

function testOutcome({ outcome, flaky }: TestEvidence): Outcome {
  return flaky ? "flaky" : (outcome ?? "no-result");
}

function runOutcome({ tests, faults }: Part, path: string): Outcome {
  const seen = tests.filter(({ file }) => file === path).map(testOutcome);
  // A source file that cannot be parsed is a fault of every run, and says nothing of this test.
  for (const { kind } of faults) if (kind !== "source") seen.push(kind === "error" ? "failed" : "no-result");
  return (
    (["failed", "no-result", "flaky", "passed", "skipped"] as const).find((each) => seen.includes(each)) ?? "no-result"
  );
}

function testsOver(runs: Part[], path: string): RerunFacts["tests"] {
  const all = runs.flatMap(({ tests }) => [
    ...numbered(
      tests.filter(({ file }) => file === path),
      testName,
    ),
  ]);
  return [...groupBy(all, ([key]) => key).values()].map((same) => {
    const tests = same.map(([, test]) => test);
    const error = tests.find((test) => test.error)?.error?.message.slice(0, 2000);
    return { name: same[0][1].name, outcome: overRuns(tests.map(testOutcome)), ...(error && { error }) };
  });
}

/** Every shard is in, and every test has a result. */
function isWhole({ report, facts }: Analysis, shardsMissing: boolean): boolean {
  const lost = facts.faults.some(({ kind }) => kind !== "error" && kind !== "source");
  return !shardsMissing && !lost && report.totals.tests["no-result"] === 0;
}

function addedLines(ours: Report, suite: Report, exact: boolean): RerunFacts["added"] {
  const before = new Map(suite.files.map(({ path, lines }) => [path, lines.covered]));
  const files = ours.files.flatMap(({ path, lines: { covered } }) => {
    const known = new Set(covered.length > 0 ? before.get(path) : []);
    const lines = covered.filter((line) => !known.has(line));
    return lines.length > 0 ? { path, lines } : [];
  });
  return { lines: files.reduce((sum, { lines }) => sum + lines.length, 0), exact, files };
}

function isKilled({ status }: Mutant): boolean {
  return status === "killed" || status === "timeout";
}

/** Undefined unless the run of the mutants came to its end. One that could not be judged counts neither way. */
function judgedIn(part: Part | undefined): Mutant[] | undefined {
  if (!part?.mutation || part.faults.some(({ kind }) => kind === "run" || kind === "test-file")) return undefined;
  return part.mutation.mutants.filter(({ status }) => status !== "error");
}

function mutantFacts(
  first: Part,
  existing: Part | undefined,
  task: CandidateTask,
  suiteIsWhole: boolean,
): RerunFacts["mutants"] {
  const ours = judgedIn(first);
  if (!ours || (ours.length === 0 && first.mutation?.mutants.length)) return null;
  const theirs = new Map(judgedIn(existing)?.map((mutant) => [mutant.id, mutant]));
  const killed = ours.filter(isKilled);
  const newly = killed.filter(({ id }) => !(theirs.has(id) && isKilled(theirs.get(id) as Mutant)));
  const allTried = task.mutants?.existing.length === 0 || newly.every(({ id }) => theirs.has(id));
  const shown = ({ line, operator, original = "", replacement = "" }: Mutant) => ({
    line,
    operator,
    original: original.slice(0, 200),
    replacement: replacement.slice(0, 200),
  });
  return {
    total: ours.length,
    killed: killed.length,
    exact: newly.length === 0 || (suiteIsWhole && allTried),
    newlyKilled: newly.map(shown),
    survived: ours.filter((mutant) => !isKilled(mutant)).map(shown),
  };
}

export interface Rerun {
  owned: Owned;
  task: CandidateTask;
  evidence: Evidence;
  /** The commit's suite without the candidate. Undefined where it gave no evidence. */
  suite: Analysis | undefined;
  shardsMissing: boolean;
}

export function factsOfRerun({ owned, task, evidence, suite, shardsMissing }: Rerun): RerunFacts | { cause: string } {
  const { path, content } = task;
  const runs = evidence.parts.filter((part) => part.suite === CANDIDATE_SUITE).sort((a, b) => a.attempt - b.attempt);
  const ranThisText = ({ testFiles }: Part): boolean =>
    testFiles.some((file) => file.path === path && file.hash === hashText(content));
  const [first] = runs;
  const left = leftSuitesOf(runs).find((each) => isOfSuite(path, each));
  if (left && !runs.some(ranThisText)) return { cause: describeLeftSuite(left) };
  if (!first || !runs.every(ranThisText)) {
    return {
      cause: "The evidence is not of this text. The test may rewrite its own file, or be in an ignored folder.",
    };
  }
  const outcomes = Array.from({ length: task.runs }, (_, at) => (runs[at] ? runOutcome(runs[at], path) : "no-result"));
  const tests = testsOver(runs, path);
  // Findings accuse passing tests only, so they are taken from a run that passed where there is one.
  const { report } = analyse(evidenceOf([runs[outcomes.indexOf("passed")] ?? first]));
  const found = ownedIn(report, owned);
  const lines = report.files.find((file) => file.path === found?.file)?.lines;
  const within = (some: number[] = []): number[] =>
    some.filter((line) => found && line >= found.line && line <= found.endLine);
  const ran = tests.some(({ outcome }) => outcome !== "no-result" && outcome !== "skipped");
  const whole = suite !== undefined && isWhole(suite, shardsMissing);
  const existing = evidence.parts.find((part) => part.suite === EXISTING_SUITE);
  return {
    outcome: tests.some(({ outcome }) => outcome === "flaky") ? "flaky" : overRuns(outcomes),
    runs: outcomes,
    tests,
    faults: distinct(
      runs.flatMap(({ faults }) => faults.filter(({ kind }) => kind !== "source").map(({ message }) => message)),
    ),
    findings: report.findings.filter(({ file }) => file === path),
    covered: ran ? within(lines?.covered) : [],
    missed: ran ? within(lines?.missed) : [],
    added: suite && ran ? addedLines(report, suite.report, whole) : null,
    mutants: mutantFacts(first, existing, task, whole),
  };
}
