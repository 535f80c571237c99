import type { Facts } from "../../model/evidence.ts";
import { knewCode } from "../../model/known-codes.ts";
import type { Count } from "../../model/primitives.ts";
import type { Analysis, Comparison, FileReport, FunctionReport, Report } from "../../model/report.ts";
import { numbered, testName } from "../numbered.ts";
import { fallenFunctions } from "./compare/fallen.ts";
import { fatesSince } from "./compare/fates.ts";
import { namedAsIn } from "./released-names.ts";

function differences<Item, Value>(
  before: readonly Item[],
  after: readonly Item[],
  keyOf: (item: Item) => string,
  read: (item: Item) => Value,
): { item: Item; before: Value | null; after: Value | null }[] {
  const earlier = numbered(before, keyOf);
  const later = numbered(after, keyOf);
  const valueIn = (side: Map<string, Item>, key: string): Value | null =>
    side.has(key) ? read(side.get(key) as Item) : null;
  return [...new Map([...later, ...earlier])]
    .map(([key, item]) => ({ item: later.get(key) ?? item, before: valueIn(earlier, key), after: valueIn(later, key) }))
    .filter(({ before, after }) => before !== after && JSON.stringify(before) !== JSON.stringify(after));
}

/** Namesakes, such as two `app.use()`, pair off by their text first. Their order moves when one is added above. */
function functionKeys(before: FunctionReport[], after: FunctionReport[]): (each: FunctionReport) => string {
  const byText = (each: FunctionReport): string => `${testName(each)}\0${each.hash}`;
  const later = numbered(after, byText);
  const keys = new Map<FunctionReport, string>();
  for (const [key, old] of numbered(before, byText)) {
    const now = later.get(key);
    if (now) keys.set(old, key).set(now, key);
  }
  return (each) => keys.get(each) ?? testName(each);
}

const countOf = ({ lines }: FileReport): Count => ({
  covered: lines.covered.length,
  total: lines.covered.length + lines.missed.length,
});

/** A test that did not run says nothing of itself, so it is not gone, nor are its findings fixed. */
function withoutUnrun(baseline: Report, { complete }: Report, { testFiles, tests }: Facts): Report {
  const listed = new Set(testFiles.map(({ path }) => path));
  const heard = new Set(tests.map(({ file }) => file));
  // Only a complete run lists every test file that there is.
  const isUnrun = (file: string): boolean => !heard.has(file) && (listed.has(file) || !complete);
  const unjudged = new Set(
    tests.flatMap(({ file, name, outcome }) =>
      outcome === "skipped" || outcome === "no-result" ? `${file}\0${name}` : [],
    ),
  );
  return {
    ...baseline,
    tests: baseline.tests.filter(({ file }) => !isUnrun(file)),
    findings: baseline.findings.filter(
      ({ file, test }) => test === undefined || !(isUnrun(file) || unjudged.has(`${file}\0${test}`)),
    ),
  };
}

/** What changed since an earlier report. */
export function compareReports(
  baseline: Report,
  { report: after, facts }: Pick<Analysis, "report" | "facts">,
): Comparison {
  const before = withoutUnrun(baseline, after, facts);
  const old = new Set(baseline.findings.map(({ id }) => id));
  const current = new Set(after.findings.map(({ id }) => id));
  const files = differences(before.files, after.files, ({ path }) => path, countOf);
  const earlier = namedAsIn(after.functions, before.functions);
  const functions = differences(earlier, after.functions, functionKeys(earlier, after.functions), ({ state }) => state);
  const tests = differences(before.tests, after.tests, testName, ({ outcome }) => outcome);
  const fateOf = fatesSince(baseline, { report: after, facts });
  return {
    before: { verdict: before.verdict, totals: before.totals },
    newFindings: after.findings.filter(({ id, code }) => !old.has(id) && knewCode(before, code)).map(({ id }) => id),
    fixedFindings: before.findings
      .filter(({ id }) => !current.has(id))
      .map((finding) => ({ ...finding, fate: fateOf(finding) })),
    fallen: fallenFunctions({ ...baseline, functions: earlier }, { report: after, facts }),
    files: files.map(({ item, ...change }) => ({ path: item.path, ...change })),
    functions: functions.map(({ item: { file, name, line }, ...change }) => ({
      file,
      name,
      ...(change.after !== null && { line }),
      ...change,
    })),
    tests: tests.map(({ item: { file, name, repeat }, ...change }) => ({
      file,
      name,
      ...(repeat && { repeat }),
      ...change,
    })),
  };
}
