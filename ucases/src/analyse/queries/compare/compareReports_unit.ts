import fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { compareReports } from "../../../../../src/analyse/queries/compare.ts";
import { DEFAULT_RULES } from "../../../../../src/model/default-rules.ts";
import { pack } from "../../../../../src/model/int-set.ts";
import { CART, DISCOUNT, evidence, listed, reportFrom, source, TOTAL } from "../../../../support/facts.ts";

test("lists only the files, functions and tests that differ", () => {
  const kept = { file: TOTAL, name: "kept", calls: ["total"] };
  const before = reportFrom({ tests: [kept, { file: DISCOUNT, name: "gone", calls: ["discount"] }] });
  const after = analyse(
    evidence({
      tests: [
        { ...kept, line: 50 },
        { file: DISCOUNT, name: "new" },
      ],
    }),
  );
  expect(compareReports(before, after)).toMatchObject({
    newFindings: [after.report.findings[0].id],
    files: [{ path: "src/cart.ts", before: { covered: 3, total: 7 }, after: { covered: 2, total: 7 } }],
    functions: [{ name: "discount", before: "measured", after: "zero" }],
    tests: [
      { name: "new", before: null, after: "passed" },
      { name: "gone", before: "passed", after: null },
    ],
  });
});

test("a fake that a filter skipped, or never listed, is not fixed", () => {
  const honest = { file: TOTAL, calls: ["total"] };
  const fake = { file: DISCOUNT, name: "fake" };
  const before = reportFrom({ tests: [honest, fake] });
  const since = (sketch) => compareReports(before, analyse(evidence(sketch))).fixedFindings;
  expect(since({ tests: [honest, { ...fake, outcome: "skipped" }], filter: { args: ["-t", "x"] } })).toEqual([]);
  expect(since({ tests: [honest], filter: { args: ["--project", "x"] } })).toEqual([]);
  expect(since({ tests: [honest] })).toMatchObject([{ test: "fake" }]);
});

test("tells a fixed fake from one that was deleted, waived, broken, hidden or made fake in another way", () => {
  const file = "test/cart.test.ts";
  const names = ["mended", "deleted", "waived", "broken", "excepted", "unseen", "other fake", "twin"];
  const honest = (name, more = {}) => ({ file, name, calls: ["total"], ...more });
  const before = reportFrom({ tests: [...names.map((name) => ({ file, name })), honest("twin", { repeat: 1 })] });
  const tests = [
    honest("mended"),
    { file, name: "waived", waivers: [{ codes: ["zero-over-zero"], reason: "later", line: 1 }] },
    { file, name: "broken", outcome: "failed" as const },
    { file, name: "excepted", contacts: ["read-export" as const] },
    { file, name: "unseen", touches: null },
    honest("other fake", { assertions: 0 }),
    honest("twin"),
  ];
  const gone = compareReports(before, analyse(evidence({ tests }))).fixedFindings;
  expect(Object.fromEntries(gone.map((each) => [each.test, each.fate]))).toEqual({
    mended: "fixed",
    deleted: "deleted",
    waived: "excused",
    broken: "failing",
    excepted: "excused",
    unseen: "not-checked",
    "other fake": "still-fake",
    twin: "deleted",
  });
});

test.each([
  ["pseudo-tested", {}, "not-checked"],
  ["test-softened", {}, "not-checked"],
  ["behaviour-changed", {}, "not-checked"],
  ["weak-assertion", { "weak-assertion": "off" }, "excused"],
  ["weak-assertion", {}, "fixed"],
])("after a plain run, an old %s with the levels %j is %s", (code, findings, fate) => {
  const sketch = { tests: [{ file: TOTAL, name: "adds", calls: ["total"] }] };
  const before = reportFrom(sketch);
  before.findings.push({ id: "old", code, level: "warn", file: TOTAL, test: "adds", message: "" });
  const after = analyse(evidence(sketch), { rules: { ...DEFAULT_RULES, findings } });
  expect(compareReports(before, after).fixedFindings).toMatchObject([{ fate }]);
});

/** Functions of five lines each, as [name, hash, lines covered, branches taken of two]. */
function measured(path: string, ...functions: [string, string, number, number?][]) {
  const lines = (at: number, count: number) => Array.from({ length: count }, (_, offset) => at * 10 + 2 + offset);
  return listed(path, [], [], {
    lines: pack(functions.flatMap((_, at) => lines(at, 5))),
    covered: pack(functions.flatMap(([, , count], at) => lines(at, count))),
    functions: functions.map(([name, hash, count], at) => ({
      name,
      hash,
      line: at * 10 + 1,
      endLine: at * 10 + 8,
      executed: count > 0,
    })),
    branches: functions.flatMap(([, , , taken = 2], at) =>
      [0, 1].map((arm) => ({ line: at * 10 + 2, key: `0:${arm}`, taken: arm < taken })),
    ),
  });
}
const fallenOf = (before, after) =>
  compareReports(reportFrom({ origin: "input", files: before }), analyse(evidence({ origin: "input", files: after })))
    .fallen;

test("lists each function that fell in lines, branches or state, the largest fall first", () => {
  const before = measured(
    "a.ts",
    ["branch", "1", 5],
    ["lines", "2", 5],
    ["all", "3", 5],
    ["rose", "4", 2],
    ["same", "5", 3],
  );
  const after = measured(
    "a.ts",
    ["branch", "1", 5, 1],
    ["lines", "x", 2],
    ["all", "3", 0],
    ["rose", "4", 5],
    ["same", "5", 3],
    ["new", "6", 0],
  );
  expect(fallenOf([before], [after])).toMatchObject([
    { name: "all", after: { state: "not-run" } },
    {
      name: "lines",
      line: 11,
      before: { lines: { covered: 5, total: 5 } },
      after: { lines: { covered: 2, total: 5 } },
    },
    { name: "branch", after: { branches: { covered: 1, total: 2 } } },
  ]);
});

test("follows a function that moved, and blames none for a new namesake", () => {
  const before = [measured("a.ts", ["on", "1", 5], ["moved", "2", 5])];
  const after = [measured("a.ts", ["on", "new", 1], ["on", "1", 5]), measured("b.ts", ["moved", "2", 4])];
  expect(fallenOf(before, after)).toMatchObject([{ file: "b.ts", name: "moved" }]);
});

test("a file that only moved has no function that is gone or new", () => {
  const [before, after] = ["a.ts", "b.ts"].map((path) => ({ origin: "input", files: [measured(path, ["f", "1", 5])] }));
  expect(compareReports(reportFrom(before), analyse(evidence(after))).functions).toEqual([]);
});

test("in a filtered run, a function falls only if all its tests ran again", () => {
  const before = reportFrom({
    tests: [
      { file: TOTAL, name: "a", calls: ["total"] },
      { file: DISCOUNT, name: "b", calls: ["discount"] },
    ],
  });
  const after = analyse(evidence({ tests: [{ file: TOTAL, name: "a" }], filter: { args: ["total"] } }));
  expect(compareReports(before, after).fallen).toMatchObject([{ file: CART.path, name: "total" }]);
});

test("under the baseline's own filter, a missing test was deleted, and its function fell", () => {
  const filter = { args: ["--project", "unit"] };
  const kept = { file: TOTAL, name: "kept", calls: ["total"] };
  const tests = [kept, { file: TOTAL, name: "honest", calls: ["discount"] }, { file: TOTAL, name: "fake" }];
  const since = (other) =>
    compareReports(reportFrom({ tests, filter }), analyse(evidence({ tests: [kept], filter: other })));
  const fake = expect.objectContaining({ test: "fake", fate: "deleted" });
  expect(since(filter)).toMatchObject({ fallen: [{ name: "discount" }], fixedFindings: [fake] });
  expect(since({ args: ["-k", "kept"] })).toMatchObject({ fallen: [], fixedFindings: [{ fate: "not-checked" }] });
});

test("of namesakes, lists the one that is new, with its line", () => {
  const withHandlers = (...hashes: string[]) => {
    const file = source(
      "src/app.ts",
      hashes.map(() => "app.use()"),
    );
    return analyse(
      evidence({ files: [{ ...file, functions: file.functions.map((each, at) => ({ ...each, hash: hashes[at] })) }] }),
    );
  };
  const { functions } = compareReports(withHandlers("a", "b").report, withHandlers("new", "a", "b"));
  expect(functions).toMatchObject([{ name: "app.use()", line: 10, before: null }]);
});

test.each([
  ["was edited", ["on()", "1", 5], ["on()", "new", 0], ["on()", "edited", 5]],
  ["has the same text", ["on()", "1", 5], ["on()", "1", 0], ["on()", "1", 5]],
  ["was edited, and had no name in 0.1.0", ["(anonymous)", "1", 5], ['on("a")', "new", 0], ['on("b")', "edited", 5]],
])("no list takes an idle newcomer for the namesake below it, which %s", (_, old, added, kept) => {
  const { functions, fallen } = compareReports(
    reportFrom({ origin: "input", files: [measured("a.ts", old)] }),
    analyse(evidence({ origin: "input", files: [measured("a.ts", added, kept)] })),
  );
  expect({ functions, fallen }).toMatchObject({ functions: [{ line: 1, before: null }], fallen: [] });
});

test("a function that is listed as no longer run is listed as fallen, and no other that stayed", () => {
  const some = fc.array(
    fc.tuple(fc.constantFrom("a", "on()", "(anonymous)"), fc.constantFrom("1", "2", "3"), fc.constantFrom(0, 5)),
    { minLength: 1, maxLength: 4 },
  );
  const sketchOf = (functions) => ({ origin: "input", files: [measured("a.ts", ...functions)] });
  fc.assert(
    fc.property(some, some, (before, after) => {
      const { functions, fallen } = compareReports(reportFrom(sketchOf(before)), analyse(evidence(sketchOf(after))));
      const stopped = functions.filter((each) => each.before === "measured" && each.after !== null);
      const fresh = new Set(functions.filter((each) => each.before === null).map(({ line }) => line));
      expect(fallen.map(({ line }) => line).filter((line) => !fresh.has(line))).toEqual(
        stopped.map(({ line }) => line),
      );
    }),
    { seed: 18 },
  );
});
