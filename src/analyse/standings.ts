// What became of each passing test.
import type { TestReport } from "../model/report.ts";
import type { Test } from "./context.ts";
import type { Rule } from "./rule.ts";
import type { Ruling } from "./ruling.ts";

export interface Ruled {
  rule: Rule;
  ruling: Ruling;
}

export type TestStanding = Pick<TestReport, "checked" | "code" | "excuse" | "reason">;

/** What every rule needs, so that none has to say so for itself. */
function missingFacts({
  evidence: { touches, assertions, contacts, disturbed, subtest },
  file,
}: Test): string | undefined {
  if (disturbed) return "It failed only while it was measured, so it was judged by a plain run.";
  if (subtest) return "It is a subtest. What it ran counts for its top-level test.";
  if (touches === null) return "The input has its outcome, and not what it ran.";
  if (assertions !== null && contacts !== null) return undefined;
  if (file.path.endsWith("_test.go") && !file.foreign) {
    return contacts === null
      ? "It executed no product code, and may have had no cause to: it looks outside its own code, or had no case to run."
      : "Go has no assertions to count, so only what it executed was checked.";
  }
  if (contacts !== null) return "It overlapped with another test, so it is not known which assertions were its own.";
  if (!file.foreign && /\.(py|rst|txt|md)$/.test(file.path))
    return "It is a doctest, or its assertions are in code that could not be read, such as a library's.";
  return file.foreign
    ? "Another tool recorded it, which sees lines and not what a test checks."
    : "Its own code could not be instrumented, so what it checks was not seen.";
}

/** `rulings` come in the order of the rules, the most telling first. */
export function standingOf(test: Test, rulings: readonly Ruled[]): TestStanding {
  const weighty = rulings.filter(({ rule }) => rule.kind === undefined || rule.kind === "fake");
  const accusation = weighty.find(({ ruling }) => ruling.checked === "flagged");
  if (accusation) return { checked: "flagged", code: accusation.rule.code };
  const excuse = weighty.find(({ ruling }) => ruling.checked === "excused");
  if (excuse) return { ...excuse.ruling, code: excuse.rule.code };
  const reason = missingFacts(test);
  if (reason) return { checked: "not-checked", reason };
  const blind = weighty.find(({ rule }) => rule.kind === "fake");
  return blind ? { ...blind.ruling, code: blind.rule.code } : { checked: "clear" };
}
