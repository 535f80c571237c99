import type { Facts } from "../../model/evidence.ts";
import { knewCode } from "../../model/known-codes.ts";
import type { Count } from "../../model/primitives.ts";
import type { Analysis, Comparison, FileReport, FunctionReport, Report } from "../../model/report.ts";
import { numbered, testName } from "../numbered.ts";
import { earlierSelves, type Selves, sharedNaming } from "./compare/earlier-selves.ts";
import { fallenFunctions } from "./compare/fallen.ts";
import { fatesSince } from "./compare/fates.ts";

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

/** The list goes by name: a function that was renamed is gone under one, and new under another. */
function functionChanges(before: FunctionReport[], after: FunctionReport[], selves: Selves): Comparison["functions"] {
  const nameOf = sharedNaming(before, after);
  const stayed = new Map([...selves].filter(([now, old]) => nameOf(now) === nameOf(old)));
  const kept = new Set(stayed.values());
  const present = after.map((now) => {
    const { file, name, line, state } = now;
    return { file, name, line, before: stayed.get(now)?.state ?? null, after: state };
  });
  const gone = before.filter((old) => !kept.has(old));
  return [
    ...present.filter((each) => each.before !== each.after),
    ...gone.map(({ file, name, state }) => ({ file, name, before: state, after: null })),
  ];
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
  const selves = earlierSelves(before.functions, after.functions);
  const tests = differences(before.tests, after.tests, testName, ({ outcome }) => outcome);
  const fateOf = fatesSince(baseline, { report: after, facts });
  return {
    before: { verdict: before.verdict, totals: before.totals },
    newFindings: after.findings.filter(({ id, code }) => !old.has(id) && knewCode(before, code)).map(({ id }) => id),
    fixedFindings: before.findings
      .filter(({ id }) => !current.has(id))
      .map((finding) => ({ ...finding, fate: fateOf(finding) })),
    fallen: fallenFunctions(baseline, { report: after, facts }, selves),
    files: files.map(({ item, ...change }) => ({ path: item.path, ...change })),
    functions: functionChanges(before.functions, after.functions, selves),
    tests: tests.map(({ item: { file, name, repeat }, ...change }) => ({
      file,
      name,
      ...(repeat && { repeat }),
      ...change,
    })),
  };
}
