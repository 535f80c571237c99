import type { TestPlan, TestSite } from "../instrument/plans.ts";
import type { TestEntry } from "./journal.ts";

/** For each test in a file: the lines of the assertions in its body that ran in none of its cases. */
export function unreachedLines(
  key: string | undefined,
  plan: TestPlan | undefined,
  cases: { test: TestEntry; site: TestSite | undefined }[],
): (site: TestSite | undefined) => number[] {
  const work = new Set(cases.flatMap(({ test }) => [test.own, ...(test.shared ?? [])]));
  const reached = new Set<number>();
  for (const each of work) for (const { site } of each?.checks ?? []) if (site[0] === key) reached.add(site[1]);
  // A case that was skipped or cut short might have reached more. One of a table may not even show whose it is.
  const unfinished = new Set(
    cases.filter(({ test }) => (test.result ?? test.end)?.outcome !== "passed" || !test.end).map(({ site }) => site),
  );
  const own = new Set(plan?.tests);
  return (site) => {
    if (!site || !own.has(site) || unfinished.has(site) || (unfinished.has(undefined) && site.titles.includes(null)))
      return [];
    const lines = site.expects.flatMap((index) => (reached.has(index) ? [] : (plan?.assertions[index]?.line ?? [])));
    return [...new Set(lines)];
  };
}
