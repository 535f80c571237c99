import { unite } from "../int-set.ts";
import { distinct, groupBy } from "../lists.ts";
import type { TestEvidence, TestFileEvidence, Touch } from "../test-evidence.ts";

/** No result never rounds up to a pass, and a test that one shard skipped and another ran did run. */
const WORST_FIRST = ["failed", "no-result", "passed", "skipped", null];

export function uniteTouches(touches: Touch[]): Touch[] {
  return [...groupBy(touches, (touch) => touch.file)]
    .map(([file, same]) => {
      // Kept as it is, since many tests can share one touch in memory.
      if (same.length === 1) return same[0] as Touch;
      const all = (key: "lines" | "functions" | "branches"): string => unite(same.map((touch) => touch[key]));
      return { file, lines: all("lines"), functions: all("functions"), branches: all("branches") };
    })
    .sort((a, b) => a.file - b.file);
}

/** One test as several parts saw it: on two platforms, say, or its outcome in JUnit and its lines in LCOV. */
export function uniteTest(copies: [TestEvidence, ...TestEvidence[]]): TestEvidence {
  if (copies.length === 1) return copies[0];
  const ranked = copies.toSorted((a, b) => WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome));
  const united: TestEvidence = Object.assign({}, ...ranked.toReversed());
  const watched = ranked.filter((copy) => copy.touches !== null && copy.outcome !== "skipped");
  const counts = ranked.flatMap((copy) => (copy.outcome === "skipped" ? [] : (copy.assertions ?? [])));
  const unsure = (fact: "assertions" | "contacts"): boolean =>
    watched.some((copy) => copy.outcome !== null && copy[fact] === null) || ranked.every((copy) => copy[fact] === null);

  united.touches = ranked.some((copy) => copy.touches) ? uniteTouches(ranked.flatMap((c) => c.touches ?? [])) : null;
  united.scopes = [...new Set(ranked.flatMap((copy) => copy.scopes))];
  united.assertions = unsure("assertions") ? null : counts.reduce((a, b) => Math.max(a, b), 0);
  united.contacts = unsure("contacts") ? null : [...new Set(ranked.flatMap((copy) => copy.contacts ?? []))].sort();
  united.checks = distinct(
    ranked.flatMap((copy) => copy.checks).sort((a, b) => b.count - a.count),
    ({ file, line, text, compares, weak, swallowed }) => JSON.stringify([file, line, text, compares, weak, swallowed]),
  ).sort((a, b) => a.line - b.line);
  if (ranked.some((copy) => copy.flaky)) united.flaky = true;
  // These accuse, so they hold only where every copy has them.
  if (!watched.every((copy) => copy.onlySupport)) delete united.onlySupport;
  if (!watched.every((copy) => copy.ownValues)) delete united.ownValues;
  united.unreached &&= united.unreached.filter((line) => watched.every((copy) => copy.unreached?.includes(line)));
  if (united.leaks) united.leaks = distinct(ranked.flatMap((copy) => copy.leaks ?? []));
  if (united.waivers) united.waivers = distinct(ranked.flatMap((copy) => copy.waivers ?? []));
  if (united.claims) united.claims = distinct(ranked.flatMap((copy) => copy.claims ?? []));
  return united;
}

export function uniteTestFile(copies: [TestFileEvidence, ...TestFileEvidence[]]): TestFileEvidence {
  if (copies.length === 1) return copies[0];
  const selected = copies.filter((copy) => copy.selected);
  // What ran is judged, and not a later version that some inventory saw.
  const judged = selected.some((copy) => copy.hash) ? selected : copies;
  const known = selected.length > 0 && selected.every((copy) => copy.loaded !== null);
  return {
    path: copies[0].path,
    hash: judged.find((copy) => copy.hash)?.hash ?? null,
    selected: selected.length > 0,
    loaded: known ? unite(selected.map((copy) => copy.loaded ?? "")) : null,
    ...(known &&
      selected.every(({ read }) => read) && { read: distinct(selected.flatMap(({ read = [] }) => read)).sort() }),
    ...(known && selected.every(({ onlyImports }) => onlyImports) && { onlyImports: true }),
    ...(selected.some((copy) => copy.sharedProcess) && { sharedProcess: true }),
    ...(judged.some((copy) => copy.targetIgnored) && { targetIgnored: true }),
    replacementChars: distinct(judged.flatMap((copy) => copy.replacementChars)).sort((a, b) => a - b),
    waivers: distinct(judged.flatMap((copy) => copy.waivers)),
    claims: distinct(judged.flatMap((copy) => copy.claims)),
  };
}
