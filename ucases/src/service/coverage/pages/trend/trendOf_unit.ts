import { expect, test } from "vitest";
import { trendOf } from "../../../../../../src/service/coverage/pages/trend.ts";

function commit(covered: number | null, total = 100) {
  const totals = covered === null ? null : { project: { covered, total }, executed: { covered, total } };
  return { sha: "abc", verdict: totals ? "PASS" : "INCONCLUSIVE", totals };
}

test("an inconclusive commit has no point, no line crosses it, and it does not pull the scale to zero", () => {
  const { series, columns, ticks } = trendOf([commit(60), commit(70), commit(null), commit(80)]);
  expect(series[0].points).toEqual([
    { x: 12.5, y: 100 },
    { x: 37.5, y: 50 },
    { x: 87.5, y: 0 },
  ]);
  expect(series[0].segments.map(({ from, to }) => [from.x, to.x])).toEqual([[12.5, 37.5]]);
  expect(columns.map(({ gap }) => gap)).toEqual([false, false, true, false]);
  expect(ticks.map(({ label }) => label)).toEqual(["60%", "70%", "80%"]);
});

test("a real 0% is a point, and 0/0 is none", () => {
  expect(trendOf([commit(0), commit(0, 0)]).series[0].points).toEqual([{ x: 25, y: 100 }]);
});
