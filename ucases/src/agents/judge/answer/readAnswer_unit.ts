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
  [promptFor("Be clear.", ["a.png"], false), undefined, "INCONCLUSIVE"],
  [promptFor("Be clear.", ["a.png"], true), 0, "INCONCLUSIVE"],
])("%j with mark %s is %s", (output, mark, verdict) => {
  expect(readAnswer(output, mark).verdict).toBe(verdict);
});
