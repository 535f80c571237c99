import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { lineIndex } from "../../../../src/model/line-index.ts";
import { evidence, TOTAL } from "../../../support/facts.ts";

const analysis = analyse(
  evidence({
    tests: [
      { file: "a.test.ts", name: "stranger", calls: ["total", "discount"], scopes: { file: ["total"] } },
      { file: TOTAL, name: "owner", scopes: { widened: ["total"], hook: ["total"] } },
      { file: TOTAL, name: "skipped", outcome: "skipped", scopes: { hook: ["total"] } },
    ],
  }),
);

test("gives those who ran a line or a function, owners first, each by its surest way", () => {
  const index = lineIndex(analysis);
  const expected = [
    { test: 1, owner: true, via: "hook" },
    { test: 0, owner: false, via: "test" },
  ];
  expect([index.line("src/cart.ts", 11), index.function(0), index.lines("src/cart.ts").get(11)]).toEqual([
    expected,
    expected,
    expected,
  ]);
  expect([index.line("src/cart.ts", 12), index.line("nowhere.ts", 11), index.function(2)]).toEqual([[], [], []]);
});
