// Softening that only a run shows: the text of a test can stay the same while a config, a mock or a helper guts it.
import { groupBy } from "../../model/lists.ts";
import type { FunctionReport, Report, TestReport } from "../../model/report.ts";
import type { Sides, Softening } from "./change.ts";
import type { Test } from "./read-tests.ts";

type Reports = { before: Report; after: Report };

const keyOf = ({ file, name }: { file: string; name?: string }): string => `${file}\n${name}`;
const ran = ({ outcome }: TestReport): boolean => outcome === "passed" || outcome === "failed";

function enteredBy(tests: readonly TestReport[], { functions }: Report): FunctionReport[] {
  return [...new Set(tests.flatMap(({ entered }) => entered))].flatMap((index) => functions[index] ?? []);
}

function lostByTest(old: TestReport, now: TestReport, { before, after }: Reports): string[] {
  if (now.outcome === "skipped") return ["The test is now skipped", old.outcome, "skipped"];
  if (now.outcome !== "passed") return [];
  const owned = old.owns !== undefined && old.entered.includes(old.owns) ? before.functions[old.owns] : undefined;
  const stillOwns = now.owns === undefined ? undefined : after.functions[now.owns];
  if (owned && stillOwns && !now.entered.includes(now.owns as number)) {
    return ["The owner no longer enters its function", `entered ${owned.name}`, `does not enter ${stillOwns.name}`];
  }
  if (old.assertions && now.assertions === 0) return ["No assertion runs any more", `${old.assertions} ran`, "0 ran"];
  return [];
}

/** For `cart.test.ts`: the functions of `cart.ts` that it calls by name, and that no test of it, or new test, enters now. */
function lostByFileOwner(file: string, tests: readonly TestReport[], sides: Sides, reports: Reports): FunctionReport[] {
  const { before, after } = reports;
  const targets = before.files.filter(({ owners }) => owners.includes(file)).map(({ path }) => path);
  const heirs = after.tests.filter((test) => test.file === file || sides.changed.includes(test.file));
  const entered = new Set(enteredBy(heirs, after).map(keyOf));
  const existing = new Set(after.functions.map(keyOf));
  const words = new Set(sides.before.text(file)?.match(/[\w$]+(?=\()/g));
  return enteredBy(tests, before).filter(
    (each) =>
      targets.includes(each.file) &&
      words.has(each.name.split(".").at(-1) ?? "") &&
      existing.has(keyOf(each)) &&
      !entered.has(keyOf(each)),
  );
}

/**
 * The syntax of a Python class does not show the tests that it inherits. One is lost where the changed files now run
 * fewer of that method, as a class that was only renamed or moved runs as many.
 */
function lostInherited({ before: tree, changed }: Sides, { before, after }: Reports): Set<TestReport> {
  const methodOf = ({ name }: TestReport): string => /(\w+)(\[.*\])?$/s.exec(name)?.[1] ?? "";
  const byMethod = ({ tests }: Report): Map<string, TestReport[]> =>
    groupBy(
      tests.filter(({ file }) => file.endsWith(".py") && changed.includes(file)),
      methodOf,
    );
  const now = byMethod(after);
  const present = new Set(after.tests.map(keyOf));
  return new Set(
    [...byMethod(before)].flatMap(([method, all]) =>
      all
        .filter((test) => !present.has(keyOf(test)) && !tree.text(test.file)?.includes(`def ${method}(`))
        .slice(0, Math.max(0, all.length - (now.get(method)?.length ?? 0))),
    ),
  );
}

/** `known` is what the syntax has shown already, which is not said twice. */
export function compareFacts(
  sides: Sides,
  reports: Reports,
  pairs: Map<Test, Test>,
  known: readonly Softening[],
): Softening[] {
  const { before, after } = reports;
  const became = new Map([...pairs].map(([old, now]) => [keyOf(old), now]));
  const current = groupBy(after.tests, keyOf);
  const byFile = groupBy(after.tests, ({ file }) => file);
  const said = new Set(known.map(({ file, test }) => keyOf({ file, name: test })));
  const broken = new Set(after.findings.filter(({ code }) => code === "collection-failed").map(({ file }) => file));
  const inherited = lostInherited(sides, reports);
  const found: Softening[] = [];

  for (const [file, tests] of groupBy(before.tests.filter(ran), (test) => test.file)) {
    const homes = new Set([...pairs].filter(([old]) => old.file === file).map(([, now]) => now.file));
    if (sides.after.text(file) !== undefined && !sides.changed.includes(file)) homes.add(file);
    if (broken.has(".") || [...homes].some((home) => broken.has(home))) continue;
    for (const home of [...homes].filter((each) => !byFile.has(each))) {
      found.push({
        file: home,
        what: "The runner no longer runs this file",
        before: `${tests.length} ran`,
        after: "0 ran",
      });
    }
    const shrank = !sides.changed.includes(file) && (byFile.get(file)?.length ?? Infinity) < tests.length;
    for (const old of tests) {
      const key = keyOf(became.get(keyOf(old)) ?? old);
      // pytest names each case of a test `test[parameters]`.
      if ([key, keyOf(old), keyOf(old).replace(/\[.*\]$/s, "")].some((each) => said.has(each))) continue;
      const sameName = current.get(key) ?? [];
      const now = sameName.find((each) => each.project === old.project && ran(each)) ?? sameName[0];
      const isHeard = !broken.has(file) && (byFile.has(file) || sides.after.text(file) === undefined);
      const isGone = (shrank && !known.some((each) => each.file === file)) || (isHeard && inherited.has(old));
      const gone = isGone ? ["The test no longer runs", old.outcome, "absent"] : [];
      const [what, was = "", is = ""] = now ? lostByTest(old, now, reports) : gone;
      if (what)
        found.push({ file: (now ?? old).file, test: (now ?? old).name, line: now?.line, what, before: was, after: is });
    }
    const isExplained = [...known, ...found].some((each) => each.file === file);
    if (isExplained || !byFile.get(file)?.every(({ outcome }) => outcome !== "failed")) continue;
    for (const { name } of lostByFileOwner(file, tests, sides, reports)) {
      const what = "The owner no longer enters its function";
      found.push({ file, what, before: `entered ${name}`, after: `does not enter ${name}` });
    }
  }
  return found;
}
