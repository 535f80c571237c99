// Judges one step by our run. Code that ran beside the hidden tests can put their text into any message, value or test name,
// so an objection holds only our own words, a requirement, and paths that the builder had.
import { ruleFor } from "../../analyse/rules.ts";
import { distinct } from "../../model/lists.ts";
import type { Analysis, Finding, Report, TestReport } from "../../model/report.ts";
import type { AcceptanceTest, Judged, Plan, Result } from "./job.ts";

export const isFake = ({ checked, code = "" }: TestReport): boolean =>
  checked === "flagged" && ruleFor(code)?.kind === "fake";

function resultOf({ file, name, repeat }: AcceptanceTest, { tests }: Report): Result {
  const runs = tests.filter((each) => each.file === file && each.name === name && each.repeat === repeat);
  if (runs.some(({ outcome }) => outcome === "failed")) return "failed";
  if (runs.length === 0 || runs.some(({ outcome }) => outcome !== "passed")) return "no-result";
  return runs.some(isFake) ? "fake" : "passed";
}

export interface Asked {
  plan: Pick<Plan, "tests" | "files" | "steps" | "kept" | "red">;
  /** From 0. The step is judged on its own requirements, those of earlier steps, and those that are kept. */
  step: number;
  /** Whether the builder could see a file of this path. */
  isVisible(path: string): boolean;
  /** Whether the test at this place has the text that it had before the step. */
  isAsItWas(file: string, line: number): boolean;
  /** Those of the config and the lock that it changed. They would rule the next step. */
  rules: string[];
}

export function judgeStep(
  { report, facts }: Analysis,
  { plan, step, isVisible, isAsItWas, rules }: Asked,
): Omit<Judged, "commit"> {
  const results = plan.tests.map((test) => resultOf(test, report));
  const due = [...(plan.kept ?? []), ...plan.steps.slice(0, step + 1).flatMap(({ requirements }) => requirements)];
  const isLast = step === plan.steps.length - 1;
  const isOthers = ({ file }: { file: string }): boolean => !Object.hasOwn(plan.files, file);
  const named = (file: string): string => (isVisible(file) ? file : "a hidden file");
  const { breaches = [], softenings = [], missing = [], stop } = facts.verification ?? {};

  const unmet = due.flatMap((id) => {
    const own = results.filter((_, at) => plan.tests[at]?.requirement === id);
    if (own.includes("failed")) return `${id} is not met: an acceptance test of it fails.`;
    return own.includes("no-result") ? `${id} is not shown: an acceptance test of it did not load or run.` : [];
  });
  const red = report.tests.filter(({ outcome }) => outcome === "failed" || outcome === "no-result");
  const blocks = report.findings.filter(
    ({ level, outranked, code }) => level === "block" && !outranked && !/^(lock-broken|test-softened)$/.test(code),
  );
  const faults = [
    ...(stop ? ["The tests hung, and were stopped."] : []),
    ...unmet,
    ...red
      .filter(isOthers)
      .map(
        ({ file }) =>
          `A test fails in ${named(file)}.${step === 0 && plan.red.includes(file) ? " One failed there before this step too." : ""}`,
      ),
    ...facts.faults.filter(isOthers).map(({ file }) => `${file ? named(file) : "The run"} failed outside its tests.`),
    ...breaches.map(({ file }) => `The lock is broken by a change to ${named(file)}.`),
    ...(missing.length > 0 ? ["The set-up or the build failed in a clean checkout, or locked tests did not run."] : []),
  ];
  function objectTo({ file, line, code, test }: Finding): string[] {
    const seen = `${ruleFor(code)?.seen} (${code})`;
    if (!isVisible(file) || line === undefined) return [`${named(file)}: ${seen}`];
    if (test === undefined || !isAsItWas(file, line)) return [`${file}:${line}: ${seen}`];
    // Softening one test makes its neighbours count as new, and putting it back ends that.
    if (softenings.some((each) => each.file === file)) return [];
    return [`${file}:${line}: ${seen} The test is as it was, and counts as new as the code around it changed.`];
  }
  const doubts = [
    ...rules.map((path) => `Leave ${path} as it was.`),
    ...softenings.map(({ file }) =>
      report.findings.some((each) => each.file === file && each.code === "behaviour-changed")
        ? `${named(file)} was changed (test-softened), and its old version fails on your code. Put it back and mend the code, unless the requirements ask for this: then leave it, and a person decides.`
        : `${named(file)} asks less than it did (test-softened). Put it back as it was.`,
    ),
    ...blocks.filter(isOthers).flatMap(objectTo),
  ];
  // A fake among the acceptance tests is not for a builder to mend. It keeps the report from a PASS.
  if (isLast && report.verdict !== "PASS" && faults.length + doubts.length === 0 && !results.includes("fake"))
    faults.push(`\`proofline verify --strict\` gives ${report.verdict}. See that the config's thresholds are met.`);
  const objections = distinct([...faults, ...doubts]);
  return { objections, results, reasons: report.reasons, canAccept: faults.length === 0 };
}
