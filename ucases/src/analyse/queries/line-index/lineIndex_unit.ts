import { expect, test } from "vitest";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { lineIndex, runsByFile } from "../../../../../src/analyse/queries/line-index.ts";
import { evidence, TOTAL } from "../../../../support/facts.ts";

const analysis = analyse(
  evidence({
    tests: [
      { file: "a.test.ts", name: "stranger", calls: ["total", "discount"], scopes: { file: ["total"] } },
      { file: TOTAL, name: "owner", scopes: { widened: ["total"], hook: ["total"] } },
      { file: TOTAL, name: "skipped", outcome: "skipped", scopes: { hook: ["total"] } },
    ],
  }),
);

test("gives those who ran a line, owners first, each by its surest way", () => {
  const { facts, report } = analysis;
  const index = lineIndex({ runs: runsByFile(facts)[0], owners: [], functions: report.functions }, facts.tests);
  expect(index.ranBy(11)).toEqual([
    { test: 1, owner: true, via: "hook" },
    { test: 0, owner: false, via: "test" },
  ]);
  expect([index.count(11), index.count(11)]).toEqual(Array(2).fill({ tests: 2, owned: true }));
  expect(index.ranBy(12)).toEqual([]);
});
