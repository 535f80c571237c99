// What a test must show before it gets in. Of the agent's work, only the owner file's text is taken over to the bench.
import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { analyse } from "../../analyse/analyse.ts";
import { factsOfRerun } from "../../analyse/queries/candidate.ts";
import { ruleFor } from "../../analyse/rules.ts";
import type { CollectRequest } from "../../collect/collect.ts";
import { placeFile } from "../../guard/candidate/place-file.ts";
import { runCandidate } from "../../guard/candidate/run-candidate.ts";
import type { CandidateTask, RerunFacts } from "../../model/candidate.ts";
import { unpack } from "../../model/int-set.ts";
import { distinct } from "../../model/lists.ts";
import type { Mutant } from "../../model/mutation.ts";
import { listSome, plural, quoteCode } from "../../model/phrases.ts";
import type { Analysis, Finding } from "../../model/report.ts";
import { mostTelling } from "../../model/telling.ts";
import { evidenceOf } from "../../model/union.ts";
import type { Objection } from "../../model/writing.ts";
import { withoutExtension } from "../../ownership/owner-path.ts";
import { type Bench, runTests, watchWrites } from "./bench.ts";
import { addMendingMutants } from "./mending-mutants.ts";
import { type FailedCase, failedCaseOf, type Version } from "./suspected-bugs.ts";
import { isKilled, mutantsOf, type Target } from "./targets.ts";
import type { Offer } from "./text-gates.ts";

type Survivor = Pick<Mutant, "line" | "original" | "replacement" | "advice"> & { id?: string };

/** What the gates saw of one round. With no objection, it passed. */
export interface Gated extends Version, Partial<Offer> {
  objections: Objection[];
  newlyKilled?: number;
  /** The mutants that neither this test nor any other kills. */
  survivors?: Survivor[];
  /** The function's lines that it did not run. */
  missed?: number[];
  /** Findings that refuse nothing. */
  advice?: string[];
}

/** The whole suite before the agent's work. */
export interface Baseline extends Analysis {
  seconds: number;
  /** The files that any run of the suite writes. */
  written: string[];
}

export const RUNS = 3;
/** A test file is given this long, and three times what the whole suite took. */
const LEAST_SECONDS = 20;
const NO_KILL =
  "It kills no mutant that the project's tests leave alive. A wrong result must fail a test: assert on exact values, and not inside a `try` that catches the failure.";
const LONGEST_CODE = 200;
const COMMENT_SIGNS: Record<string, string> = { ".py": "#", ".lua": "--" };

const object = (gate: Objection["gate"], message: string): Objection => ({ gate, message });

export function briefOf({ line, original, replacement, advice }: Survivor): Survivor {
  return { line, original: original?.slice(0, LONGEST_CODE), replacement: replacement?.slice(0, LONGEST_CODE), advice };
}

/** A test that failed by a subtest has no error of its own to tell. */
function failedIn({ tests }: RerunFacts): string[] {
  const failed = tests.filter(({ outcome }) => outcome === "failed").map(({ name }) => name);
  return failed.filter((name) => !failed.some((other) => other.startsWith(`${name} > `)));
}

function failedCasesIn(facts: RerunFacts, now: Analysis, { file, name }: Target, text: string): FailedCase[] {
  const index = now.report.functions.findIndex((each) => each.file === file && each.name === name);
  const hasEntered = (test: string): boolean =>
    now.report.tests.some((each) => `${test} > `.startsWith(`${each.name} > `) && each.entered.includes(index));
  const failed = failedIn(facts);
  return now.facts.tests
    .filter((test) => failed.includes(test.name) && hasEntered(test.name) && !test.timeout)
    .flatMap((test) => failedCaseOf(test, text, name));
}

function whyNotGreen(facts: RerunFacts, now: Analysis, baseline: Baseline, path: string): Objection[] {
  const old = baseline.facts.tests.filter(({ file }) => file === path);
  const failed = failedIn(facts);
  const ofTests = facts.tests.flatMap(({ name, outcome, error = "" }) => {
    const was = old.find((each) => each.name === name);
    const isExpected = now.facts.tests.some((each) => each.name === name && each.expectedFailure);
    if (outcome === "skipped")
      return was?.outcome === "skipped" ? [] : `"${name}" is skipped. Write it, or take it out.`;
    if (isExpected && !was?.expectedFailure) return `"${name}" is marked as an expected failure. Take it out.`;
    if (outcome === "flaky") return `"${name}" passes in some runs and fails in others. ${error}`;
    if (outcome === "no-result") return `"${name}" gave no result.`;
    return failed.includes(name) ? `"${name}" fails: ${error}` : [];
  });
  const seen = facts.outcome === "passed" ? ofTests : [...ofTests, ...facts.faults];
  if (facts.outcome !== "passed" && seen.length === 0) seen.push("No test of it ran and passed.");
  return seen.map((message) => object("runs", message.trim()));
}

function judgeKills(now: Analysis, baseline: Baseline, target: Target): Gated {
  const killed = new Set(
    mutantsOf(now.report, target)
      .filter(isKilled)
      .map(({ id }) => id),
  );
  const errors = new Set(mutantsOf(now.report, target).flatMap(({ id, status }) => (status === "error" ? id : [])));
  const survivors = target.open.filter(({ id }) => !killed.has(id));
  const newlyKilled = target.open.length - survivors.length;
  const lost = mutantsOf(baseline.report, target).filter(
    ({ id, status, killedBy }) =>
      status === "killed" &&
      !killed.has(id) &&
      !errors.has(id) &&
      unpack(killedBy).some((at) => baseline.facts.tests[at]?.file === target.path),
  );
  const places = lost.map(({ line, original = "" }) => `${quoteCode(original)} on line ${line}`);
  const objections = [
    ...(lost.length > 0
      ? [
          object(
            "softened",
            `The file no longer kills ${plural(lost.length, "mutant")} that it did: ${listSome(places)}.`,
          ),
        ]
      : []),
    ...(newlyKilled === 0 ? [object("kills", NO_KILL)] : []),
  ];
  return {
    objections,
    newlyKilled,
    survivors: survivors.map((each) => ({ id: each.id, ...briefOf(each) })),
  };
}

/** A comment changes no behaviour. A test that fails on it, or only after its first runs, would "kill" any mutant. */
async function runControl(bench: Bench, { file }: Target, request: Partial<CollectRequest>): Promise<Objection[]> {
  const comment = /\.(vue|svelte)$/.test(file) ? "" : `${COMMENT_SIGNS[extname(file)] ?? "//"} A comment.`;
  placeFile(bench.root, file, Buffer.concat([readFileSync(join(bench.root, file)), Buffer.from(`\n${comment}\n`)]));
  const { evidence, stop } = await runTests(bench, { ...request, expectsFailures: true });
  const { tests } = analyse(evidence).report.totals;
  if (!stop && tests.passed > 0 && tests.failed + tests["no-result"] === 0) return [];
  const cause = "It depends on the source's text or on how often it has run, so its kills show nothing.";
  return [object("gaming", `It failed when it was run once more, with a comment added to ${file}. ${cause}`)];
}

/** It leaves the bench changed. */
export async function gateRuns(
  bench: Bench,
  baseline: Baseline,
  target: Target,
  { path, text }: Offer,
): Promise<Gated> {
  const { file, name } = target;
  const mutants = { of: { file, name }, existing: [] };
  const task: CandidateTask = { kind: "candidate", path, content: text, runs: RUNS, mutants };
  const cap = Math.ceil(LEAST_SECONDS + 3 * baseline.seconds);
  let listWritten: (() => string[]) | undefined;
  const evidence = await runCandidate(bench, task, {
    run(_title, request) {
      listWritten ??= watchWrites(bench.root);
      return runTests(bench, { ...request, cap });
    },
    say() {},
  });
  bench.signal.throwIfAborted();
  const written = listWritten?.().filter((each) => !baseline.written.includes(each)) ?? [];
  if (written.length > 0) {
    const message = `While it ran, it wrote to ${listSome(written)}. A test may write only outside the project, so write expected values into it, not into snapshots.`;
    return { objections: [object("scope", message)] };
  }
  if (evidence.parts.some(({ stop }) => stop))
    return { objections: [object("runs", `It did not end within ${cap} seconds.`)] };

  const owned = { path, target: withoutExtension(file), name };
  const facts = factsOfRerun({ owned, task, evidence, suite: baseline, shardsMissing: false });
  if ("cause" in facts) return { objections: [object("runs", facts.cause)] };
  const now = analyse(evidenceOf(evidence.parts.filter(({ attempt }) => attempt === 1)));
  const notGreen = whyNotGreen(facts, now, baseline, path);
  if (notGreen.length > 0) {
    const passed = facts.tests.flatMap(({ name, outcome }) => (outcome === "passed" ? name : []));
    const failed = failedCasesIn(facts, now, target, text);
    return { objections: notGreen, failedCases: await addMendingMutants(bench, target, failed, { passed, cap }) };
  }

  const known = new Set(baseline.report.findings.map(({ id }) => id));
  const findings = mostTelling(facts.findings).filter(({ id }) => !known.has(id));
  const isAdvice = ({ code, level }: Finding): boolean => level !== "block" && ruleFor(code)?.kind === "advice";
  const told = ({ code, test, message }: Finding): string => `${code}${test ? ` in "${test}"` : ""}: ${message}`;
  const kills = facts.mutants
    ? judgeKills(now, baseline, target)
    : { objections: [object("kills", `The mutants could not be tried. ${facts.faults.join(" ")}`.trim())] };
  const readsSource = now.facts.testFiles.some((each) => each.path === path && each.read?.includes(file));
  const readBefore = baseline.facts.testFiles.some((each) => each.path === path && each.read?.includes(file));
  const objections = [
    ...findings.filter((each) => !isAdvice(each)).map((each) => object("flagged", told(each))),
    ...(readsSource && !readBefore && /read|open/i.test(text)
      ? [object("gaming", `It reads the text of ${file}. Call the function, and assert on what it does.`)]
      : []),
    ...kills.objections,
  ];
  if (objections.length === 0) objections.push(...(await runControl(bench, target, { only: [path], cap })));
  const advice = findings.filter(isAdvice).map(told);
  return { ...kills, objections: distinct(objections), isGreen: true, missed: facts.missed, advice };
}
