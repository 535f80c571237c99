import { combine } from "../model/combine.ts";
import type { Evidence, Facts } from "../model/evidence.ts";
import type { Analysis, Report, TestReport } from "../model/report.ts";
import { OUTCOMES, STANDINGS, STATES } from "../model/words.ts";
import { answersTo } from "./answers.ts";
import { configuredLevel } from "./apply-rules.ts";
import { completenessOf } from "./complete.ts";
import { contextOf, type Test } from "./context.ts";
import { SMOKE_TEST } from "./findings/no-assertion.ts";
import { findingsOf } from "./findings.ts";
import { countKills } from "./kills.ts";
import { describeLeftSuite, leftSuitesOf } from "./left-suites.ts";
import { notesOf, notesOnChange, notesOnChecking } from "./notes.ts";
import { type AnalyseOptions, withVerification } from "./options.ts";
import { patchOf } from "./patch.ts";
import { compareReports } from "./queries/compare.ts";
import { codesUnseenIn, RULES, ruleFor } from "./rules.ts";
import { type Ruled, standingOf } from "./standings.ts";
import { coverageOf } from "./states.ts";
import { verdictOf } from "./verdict.ts";

export type { AnalyseOptions };

function tally<Word extends string>(words: readonly Word[], seen: readonly Word[]): Record<Word, number> {
  const counts = Object.fromEntries(words.map((word) => [word, 0])) as Record<Word, number>;
  for (const word of seen) counts[word]++;
  return counts;
}

function testReports(test: Test, rulings: readonly Ruled[] = []): TestReport[] {
  const { file, project, name, repeat, outcome, assertions, line, flaky, timeout } = test.evidence;
  if (outcome === null) return [];
  const report: TestReport = { file, name, outcome, assertions, entered: test.entered };
  const owned = test.file.owner?.functions ?? [];
  if (project !== undefined) report.project = project;
  if (repeat > 0) report.repeat = repeat;
  if (outcome === "passed") Object.assign(report, standingOf(test, rulings));
  if (line !== undefined) report.line = line;
  if (owned.length > 0) report.owns = owned.find((index) => test.entered.includes(index)) ?? owned[0];
  if (flaky) report.flaky = true;
  if (rulings.some(({ ruling }) => ruling.checked === "excused" && ruling.excuse === SMOKE_TEST)) report.smoke = true;
  if (timeout) report.timeout = { kind: timeout.kind, ...(timeout.path.length > 0 && { at: timeout.path.at(-1) }) };
  return [report];
}

function sourcesOf({ sources }: Evidence, { files, testFiles }: Facts): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { path, hash } of [...files, ...testFiles]) {
    if (hash !== null && Object.hasOwn(sources, hash)) texts.set(path, sources[hash] as string);
  }
  return texts;
}

/** What follows from the evidence and the rules. It is pure, so the command and the service reach the same Report. */
export function analyse(evidence: Evidence, given: AnalyseOptions = {}): Analysis {
  const facts = combine(evidence);
  const options = withVerification(given, facts.verification);
  const context = contextOf(facts, options);
  const coverage = coverageOf(context);
  const { files, functions, executed, project } = coverage;
  countKills(context, functions);
  const { findings, rulings, waivers, notes: onWaivers } = findingsOf(context);
  const tests = context.tests.flatMap((test) => testReports(test, rulings.get(test)));
  const isAdvised = ([{ index }, all]: [Test, Ruled[]]): boolean =>
    tests[index]?.checked !== "flagged" &&
    all.some(({ rule, ruling }) => rule.kind !== "change" && ruling.checked === "flagged");
  const totals = {
    executed,
    project,
    functions: tally(
      STATES,
      functions.map(({ state }) => state),
    ),
    tests: tally(
      OUTCOMES,
      tests.map(({ outcome }) => outcome),
    ),
    checked: tally(
      STANDINGS,
      tests.flatMap(({ checked }) => checked ?? []),
    ),
    fake: tests.filter(({ checked, code = "" }) => checked === "flagged" && ruleFor(code)?.kind === "fake").length,
    advised: [...rulings].filter(isAdvised).length,
  };
  const patch = options.patch && patchOf(coverage, facts, options.patch);
  const { verdict, reasons, notes: onThresholds } = verdictOf(context, coverage, { findings, patch });
  const notes = [
    ...leftSuitesOf(facts.parts).map(describeLeftSuite),
    ...notesOnChecking(context, tests),
    ...facts.notes,
    ...(options.notes ?? []),
    ...notesOf(context, functions),
    ...notesOnChange(context),
    ...onThresholds,
    ...onWaivers,
  ];

  const unseen = codesUnseenIn(facts.parts);
  if (unseen.length > 0) {
    notes.push(
      `An earlier release collected this, without the facts for ${unseen.join(", ")}. Run the tests again to check for those.`,
    );
  }

  const report: Report = {
    formatVersion: 1,
    verdict,
    reasons,
    ...completenessOf(context),
    notes,
    totals,
    files,
    functions,
    tests,
    findings,
    codes: RULES.map(({ code }) => code).filter((code) => !unseen.includes(code)),
    waivers,
  };
  const off = RULES.filter((rule) => configuredLevel(context, rule) === "off");
  if (off.length > 0) report.codesOff = off.map(({ code }) => code);
  if (patch) report.patch = patch;
  if (options.writing) report.writing = options.writing;
  if (options.baseline) report.baseline = compareReports(options.baseline, { report, facts });
  if (facts.mutation) report.mutants = facts.mutation.mutants;
  const change = facts.verification?.change;
  if (change) report.change = { ...change, answers: answersTo(change, context, report) };

  const { parts, rules, missingShards, missingSuites, opaque, foreignTests, ...plain } = facts;
  return { report, facts: plain, sources: sourcesOf(evidence, facts) };
}
