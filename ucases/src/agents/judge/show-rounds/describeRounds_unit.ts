import { lexer } from "marked";
import { expect, test } from "vitest";
import { describeRounds } from "../../../../../src/agents/judge/show-rounds.ts";

test("a critic's name for a score makes no cell and no link of its own", () => {
  const rounds = [{ round: 1, verdict: "FAIL", scores: [{ name: "a | 10 [b](c)", score: 3 }] }];
  const table = lexer(describeRounds({ mark: 8, streak: 1, rounds } as never)).find(({ type }) => type === "table");
  expect(table).toMatchObject({
    rows: [
      [{}, { text: "3" }],
      [{}, { text: "FAIL" }],
    ],
  });
  expect(JSON.stringify(table)).not.toContain('"link"');
});
