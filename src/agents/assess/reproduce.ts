// Runs an agent's test, and tells one that the product fails from one that only fails.
import { analyse } from "../../analyse/analyse.ts";
import { placeFile } from "../../guard/candidate/place-file.ts";
import { lacksModule } from "../../guard/change/absent.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { listSome } from "../../model/phrases.ts";
import type { Analysis, TestReport } from "../../model/report.ts";
import type { TestEvidence } from "../../model/test-evidence.ts";
import { isSourcePath } from "../../source/kinds.ts";
import { whyFailsAnyway } from "../fails-anyway.ts";
import { type Bench, runTests, watchWrites } from "../write/bench.ts";
import type { Trial } from "./assessment.ts";

export interface Test {
  file: string;
  text: string;
  /** Which of the file's tests are the agent's. */
  counts(name: string): boolean;
}

export const CAP_SECONDS = 120;
const LONGEST_MESSAGE = 1000;
const MOST_RED = 10;
const OWN_MISTAKE = /^[^\n]*(is not (a function|a constructor|defined)|has no attribute)/;

const trial = (outcome: Trial["outcome"], note: string): Trial => ({ outcome, note, red: [] });

function whyNotRed({ entered }: TestReport, seen: TestEvidence): string | undefined {
  const { file, error, assertions, timeout } = seen;
  if (seen.touches === null) return "fails, but the runner does not show what it entered";
  if (entered.length === 0 || seen.onlySupport) return "fails without entering product code";
  if (timeout) return timeout.path.length > 0 ? undefined : "times out outside product code";
  // What the product throws is its own.
  if (!error || (error.at && error.at.file !== file)) return undefined;
  const isCompared = error.expected !== undefined || error.actual !== undefined;
  if (lacksModule(error.message) || (!isCompared && OWN_MISTAKE.test(error.message)))
    return "fails for want of a name or a module";
  if (assertions === 0 && error.at) return "fails in its own code, before any assertion";
  return seen.ownValues ? "fails on values that the product did not make" : undefined;
}

async function judge(analysis: Analysis, { file, text, counts }: Test): Promise<Trial> {
  const { report, facts } = analysis;
  const fault = facts.faults.find(({ kind }) => kind !== "source")?.message.slice(0, LONGEST_MESSAGE);
  const own = report.tests.flatMap((test, at) =>
    test.file === file && counts(test.name) ? { test, seen: facts.tests[at] as TestEvidence } : [],
  );
  const failing = own.filter(({ test }) => test.outcome === "failed");
  const failed: { test: TestReport; why?: string; message: string }[] = [];
  for (const { test, seen } of failing) {
    // A test that fails by a subtest stands for it only in Go, where a subtest has no facts of its own.
    const inner = failing.find((each) => each.test.name.startsWith(`${test.name} > `))?.seen;
    if (seen.subtest || (inner && !inner.subtest)) continue;
    const error = inner?.error ?? seen.error;
    const why = whyNotRed(test, seen) ?? (await whyFailsAnyway(analysis, { ...seen, error }, text));
    failed.push({ test, why, message: error?.message ?? "It failed." });
  }
  const red = failed
    .filter(({ why }) => why === undefined)
    .slice(0, MOST_RED)
    .map(({ test, message }) => ({
      name: test.name,
      message: message.slice(0, LONGEST_MESSAGE),
      entered: test.entered.slice(0, MOST_RED).flatMap((at) => report.functions[at]?.name ?? []),
    }));
  if (red.length > 0) return { outcome: "red", note: "It enters product code, and fails on what that does.", red };
  const [first] = failed;
  if (first) return trial("not-red", `"${first.test.name}" ${first.why}: ${first.message.slice(0, LONGEST_MESSAGE)}`);
  if (fault) return trial("not-run", `It cannot load, or fails outside its tests: ${fault}`);
  const isGreen =
    own.some(({ test }) => test.outcome === "passed") && own.every(({ test }) => test.outcome !== "no-result");
  if (isGreen) return trial("green", "It passes.");
  return trial("not-run", "No new test of the file ran. It must be where the runner looks, and not be skipped.");
}

async function runOnce(bench: Bench, test: Test): Promise<Trial> {
  const listWritten = watchWrites(bench.root);
  const { evidence, stop } = await runTests(bench, { only: [test.file], cap: CAP_SECONDS, expectsFailures: true });
  const written = listWritten().filter((path) => isSourcePath(path, bench.config));
  if (written.length > 0) return trial("not-red", `It writes to product code: ${listSome(written)}.`);
  return stop ? trial("not-run", `It did not end within ${CAP_SECONDS} seconds.`) : judge(analyse(evidence), test);
}

/** Red is red twice. It leaves the bench changed. */
export async function tryTest(bench: Bench, test: Test): Promise<Trial> {
  try {
    placeFile(bench.root, test.file, test.text);
  } catch (error) {
    return trial("not-run", messageOf(error));
  }
  try {
    const first = await runOnce(bench, test);
    if (first.outcome !== "red") return first;
    const second = await runOnce(bench, test);
    const red = first.red.filter(({ name }) => second.red.some((each) => each.name === name));
    return red.length > 0 ? { ...first, red } : trial("not-red", "It failed once, and not so in a second run.");
  } catch (error) {
    // A file that no runner takes is no mistake on the command line.
    if (!(error instanceof UsageError)) throw error;
    return trial("not-run", error.message);
  }
}
