import { expect, test } from "vitest";
import { scoreRows } from "../../../../src/render/score-rows.ts";

test("scores stand in the order of the rounds, with each fall and each gap", () => {
  const rounds = [[7.3], [9, 7.1], [], [8]].map((scores) => ({
    scores: scores.map((score) => ({ name: "Looks", criterion: "look", score })),
  }));
  const [look, speed] = scoreRows({ criteria: ["look", "speed"], rounds });
  expect(look.cells).toEqual([
    { text: "7.3", fell: false },
    { text: "7.1 (fell 0.2)", fell: true },
    { text: "none", fell: false },
    { text: "8 (rose 0.9)", fell: false },
  ]);
  expect(speed.cells.map(({ text }) => text)).toEqual(["none", "none", "none", "none"]);
});

test("an opinion saved without criteria has a row for each name that was scored", () => {
  expect(scoreRows({ rounds: [{ scores: [{ name: "overall", score: 9 }] }] })).toEqual([
    { name: "overall", cells: [{ text: "9", fell: false }] },
  ]);
});
