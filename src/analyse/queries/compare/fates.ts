// Why a finding of the baseline is gone. Deleting, waiving or breaking a fake test ends its finding too, and fixes nothing.
import { groupBy } from "../../../model/lists.ts";
import type { Analysis, Finding, Report, TestReport } from "../../../model/report.ts";
import type { Fate } from "../../../model/words.ts";
import { ranAllOf } from "../../complete.ts";
import { ruleFor } from "../../rules.ts";

type Now = Pick<Analysis, "report" | "facts">;

const nameOf = ({ file, name }: { file: string; name?: string }): string => `${file}\0${name}`;

/** Some codes are raised only by `mutate`, `verify` or `check`. */
function wasLookedFor({ code }: Finding, test: TestReport | undefined, { report, facts }: Now): boolean {
  if (report.codes?.includes(code) === false) return false;
  if (ruleFor(code)?.kind === "change") return report.change !== undefined;
  if (code === "lock-broken" || code === "test-softened") return facts.verification !== undefined;
  if (code !== "pseudo-tested") return true;
  return (test?.entered ?? []).some((index) => report.functions[index]?.kills?.total);
}

function fateInTest({ code }: Finding, test: TestReport): Fate | undefined {
  if (ruleFor(code)?.kind === "missing-data") return undefined;
  if (test.outcome === "failed") return "failing";
  if (test.checked === "flagged" && ruleFor(test.code ?? "")?.kind === "fake") return "still-fake";
  if (test.checked === "excused" && test.code === code) return "excused";
  return test.checked === "not-checked" && (test.code ?? code) === code ? "not-checked" : undefined;
}

export function fatesSince(baseline: Report, now: Now): (finding: Finding) => Fate {
  const { report, facts } = now;
  const ranAll = ranAllOf(baseline, report);
  const testsBefore = groupBy(baseline.tests, nameOf);
  const testsNow = groupBy(report.tests, nameOf);
  const pathsBefore = new Set([...baseline.files.map(({ path }) => path), ...baseline.tests.map(({ file }) => file)]);
  const pathsNow = new Set([...report.files, ...facts.testFiles].map(({ path }) => path));
  const heard = new Set([...report.files.map(({ path }) => path), ...facts.tests.map(({ file }) => file)]);
  const waivers = groupBy(report.waivers, ({ file, code, used }) => used && `${file}\0${code}`);
  const namesakes = (tests: TestReport[] = []): number => new Set(tests.map(({ repeat }) => repeat)).size;

  return (finding) => {
    const { file, test: name, repeat = 0, code } = finding;
    const key = nameOf({ file, name });
    // Once one of several namesakes has left, another stands in its place.
    const lostTest = namesakes(testsNow.get(key)) < namesakes(testsBefore.get(key));
    // Some runners do not even list the tests that a filter leaves out.
    if (lostTest || (pathsBefore.has(file) && !pathsNow.has(file))) return ranAll ? "deleted" : "not-checked";
    if (pathsNow.has(file) && !heard.has(file) && !ranAll) return "not-checked";
    const isWaived = waivers.get(`${file}\0${code}`)?.some(({ test }) => test === undefined || test === name);
    if (isWaived || report.codesOff?.includes(code)) return "excused";
    const test = testsNow.get(key)?.find((each) => (each.repeat ?? 0) === repeat);
    return (test && fateInTest(finding, test)) ?? (wasLookedFor(finding, test, now) ? "fixed" : "not-checked");
  };
}
