// What earlier runs found, and the latest did not look at again.
import { answersTo } from "../../../model/anonymous.ts";
import { groupBy } from "../../../model/lists.ts";
import type { Analysis } from "../../../model/report.ts";
import type { TrackedItem } from "../../../model/work.ts";
import { locatorOf } from "./locator.ts";

/** These hold between two commits, or against a baseline. A run with other flags says nothing on them. */
const OF_ONE_COMPARISON = /^(lock-broken|test-softened|behaviour-changed|never-red|test-aware-code|new-)/;

export function carriedItems(
  earlier: readonly TrackedItem[],
  latest: Analysis,
  exists: (path: string) => boolean,
): TrackedItem[] {
  const { report, facts, sources } = latest;
  if (report.complete && !report.mutants) return [];
  const { functionsIn, hashOf } = locatorOf(latest);
  const testFiles = new Map(facts.testFiles.map((each) => [each.path, each]));
  const tests = groupBy(facts.tests, ({ file, name }) => `${file}\0${name}`);
  const mutated = new Set(report.mutants?.map(({ id }) => id));

  function survivor(item: TrackedItem): TrackedItem | undefined {
    const { file, name, key = "", hash, offset = 0 } = item;
    if (hash === undefined || mutated.has(key)) return undefined;
    if (name === null) return hashOf(file) === hash ? item : undefined;
    const holder = functionsIn(file).find((each) => answersTo(each.name, name) && each.hash === hash);
    return holder && { ...item, line: holder.line + offset };
  }

  function untested(item: TrackedItem): TrackedItem | undefined {
    const now = functionsIn(item.file).find(({ name }) => name === item.name);
    return now && now.state !== "measured" && !report.complete ? { ...item, line: now.line } : undefined;
  }

  function onTest(item: TrackedItem): TrackedItem | undefined {
    const { file, name, code = "", hash } = item;
    const testFile = testFiles.get(file);
    if (OF_ONE_COMPARISON.test(code)) return undefined;
    // A run of one project or suite does not even list the test files of the others.
    if (!testFile) return !report.complete && hash !== undefined && !hashOf(file) && exists(file) ? item : undefined;
    if (!testFile.selected) return item;
    if (name === null) return undefined;
    const isEdited = hashOf(file) !== hash;
    // Only mutants can clear it.
    if (code === "pseudo-tested" && !report.mutants) return isEdited ? undefined : item;
    const now = tests.get(`${file}\0${name}`);
    if (report.complete || now?.some(({ outcome }) => outcome !== "skipped")) return undefined;
    if (now) return { ...item, line: now[0].line ?? item.line };
    return !isEdited || sources.get(file)?.includes(name.split(" > ").at(-1) as string) ? item : undefined;
  }

  return earlier.flatMap((item) => {
    if (item.kind === "untested-change") return [];
    const kept = item.kind === "survivor" ? survivor(item) : item.kind === "untested" ? untested(item) : onTest(item);
    return kept ? [{ ...kept, earlier: true as const }] : [];
  });
}
