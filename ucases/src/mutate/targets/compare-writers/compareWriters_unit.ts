import { expect, test } from "vitest";
import type { Report } from "../../../../../src/model/report.ts";
import { compareWriters } from "../../../../../src/mutate/targets/compare-writers.ts";

/** A run that kills this many of `f`'s hundred mutants, and covers half as many of its lines. */
function run(killed: number, more: object[] = []) {
  const status = (at: number) => (at < killed ? "killed" : "survived");
  const mutants = Array.from({ length: 100 }, (_, at) => ({
    id: `f${at}`,
    file: "a.ts",
    function: "f",
    status: status(at),
  }));
  const functions = [
    { file: "a.ts", name: "f", lines: { covered: killed / 2, total: 100 } },
    { file: "a.ts", name: "g", lines: { covered: 900, total: 900 } },
  ];
  return { name: "r.json", report: { verdict: "PASS", mutants: [...mutants, ...more], functions } as Report };
}
const side = (...kills: number[]) => kills.map((each) => run(each));

test("it gives the mean and spread of kill rate and coverage", () => {
  const { killRate, coverage } = compareWriters(side(40, 50, 60), side(30, 30, 30));
  expect(killRate).toMatchObject({
    a: { mean: 50, deviation: 10, least: 40, most: 60 },
    b: { deviation: 0 },
    difference: -20,
  });
  expect(coverage).toMatchObject({ a: { mean: 25 }, b: { mean: 15 }, difference: -10 });
});

test.each([
  [[52, 53, 53], "noise"],
  [[53, 53, 53], "may-matter"],
  [[44, 44, 44], "may-matter"],
  [[56, 56, 57], "worth-acting-on"],
  [[99, 99], "cannot-tell"],
])("%j against 50 reads as %s", (kills, reading) => {
  expect(compareWriters(side(50, 50, 50), side(...kills)).killRate.reading).toBe(reading);
});

test("a function that only some runs mutated is left out and named", () => {
  const extra = [{ id: "g0", file: "a.ts", function: "g", status: "killed" }];
  const comparison = compareWriters([run(50, extra)], side(50));
  expect(comparison).toMatchObject({ targets: ["a.ts#f"], leftOut: ["a.ts#g"], killRate: { difference: 0 } });
  expect(() =>
    compareWriters([run(50, extra)], side(50), [
      { file: "a.ts", name: "f" },
      { file: "a.ts", name: "g" },
    ]),
  ).toThrow(/same mutants of "a.ts#g"/);
});

test("reports with no mutants, none in common, or a stopped run are refused", () => {
  const withReport = (changes: object) => [{ name: "b.json", report: { ...run(1).report, ...changes } }];
  expect(() => compareWriters(side(1), withReport({ mutants: undefined }))).toThrow(/b.json has no mutants/);
  expect(() => compareWriters(side(1), withReport({ mutants: [] }))).toThrow(/no mutated function in common/);
  const stopped = withReport({ verdict: "INCONCLUSIVE", mutants: [{ status: "error" }] });
  expect(() => compareWriters(side(1), stopped)).toThrow(/did not test all/);
});
