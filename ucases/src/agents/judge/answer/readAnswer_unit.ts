import { expect, test } from "vitest";
import { promptFor, readAnswer } from "../../../../../src/agents/judge/answer.ts";

test.each([
  ["Fine.\r\n**VERDICT: PASS**\r\n\r\n", undefined, "PASS"],
  ["\u001b[31mVerdict: fail\u001b[0m", undefined, "FAIL"],
  ["VERDICT: PASS\nOn second thought, no.", undefined, "INCONCLUSIVE"],
  ["I cannot say VERDICT: PASS", undefined, "INCONCLUSIVE"],
  ["", undefined, "INCONCLUSIVE"],
  ["SCORE layout: 8\n- SCORE words: 9.5/10, clear", 8, "PASS"],
  ["SCORE: 8.", 8, "PASS"],
  ["SCORE layout: 7,9\nSCORE words: 10\nVERDICT: PASS", 8, "FAIL"],
  ["SCORE layout: 9\nVERDICT: FAIL", 8, "FAIL"],
  ["SCORE layout: 9\nSCORE words: n/a", 8, "INCONCLUSIVE"],
  ["SCORE layout: 9-10", 8, "INCONCLUSIVE"],
  ["VERDICT: PASS", 8, "INCONCLUSIVE"],
  [promptFor("Be clear.", ["a.png"], { criteria: [] }), undefined, "INCONCLUSIVE"],
  [promptFor("Be clear.", ["a.png"], { mark: 0, criteria: [{ name: "clear" }] }), 0, "INCONCLUSIVE"],
])("%j with mark %s is %s", (output, mark, verdict) => {
  expect(readAnswer(output, mark).verdict).toBe(verdict);
});

const named = (...names) => names.map((name) => ({ name }));
const SENTENCES = ["The page is easy to read", "All buttons do something"].map((name) => ({ name, unnamed: true }));

test.each([
  ["SCORE complete: 9\nSCORE honest: 8", named("complete", "honest"), "PASS"],
  ["**SCORE 1. Completeness:** 9\nSCORE HONESTY: 8\nSCORE extra: 9", named("complete", "honest"), "PASS"],
  ["SCORE 1: 9\nSCORE 2: 8", named("complete", "honest"), "PASS"],
  ["SCORE error_messages: 9", named("Error messages"), "PASS"],
  ["SCORE: 9/10", named("complete"), "PASS"],
  ["SCORE legibility: 9\nSCORE controls: 8", SENTENCES, "PASS"],
  ["SCORE legibility: 9", SENTENCES, "INCONCLUSIVE"],
  ["SCORE: 9/10", named("complete", "honest"), "INCONCLUSIVE"],
  ["SCORE complete: 9\nSCORE Complete: 9\nVERDICT: PASS", named("complete", "honest"), "INCONCLUSIVE"],
  ["SCORE complete: 9\nSCORE style: 9", named("complete", "honest"), "INCONCLUSIVE"],
  ["SCORE complete and honest: 9", named("complete", "honest"), "INCONCLUSIVE"],
  ["SCORE mobile layout: 9", named("layout", "mobile layout"), "INCONCLUSIVE"],
  ["SCORE complete: 3", named("complete", "honest"), "FAIL"],
])("%j for the criteria %j is %s", (output, criteria, verdict) => {
  expect(readAnswer(output, 8, criteria).verdict).toBe(verdict);
});

test("a review with a gap is told which criterion it left out", () => {
  expect(readAnswer("SCORE mobile layout: 9", 8, named("layout", "mobile layout"))).toMatchObject({
    reason: 'it gave no score for "layout"',
    scores: [{ criterion: "mobile layout", score: 9 }],
  });
});
