import fc from "fast-check";
import { expect, test } from "vitest";
import { readCriteria } from "../../../../../src/agents/judge/criteria.ts";

const namesIn = (rubric) => readCriteria(rubric).map(({ name }) => name.toLowerCase());

test.each([
  "Score each from 0 to 10.\n- layout: it is tidy\n- words: they are plain",
  "On a scale of 0 to 10:\r\n\r\n1. **Layout** (0-10) is it tidy?\r\n\r\n2) `words` — plain\r\n",
  "* Layout (0-10): tidy\n  - 0: a mess\n  - phones: also there\n  and more: text\n* __Words__ - plain",
  "- layout: tidy\n- words: plain\n\nScale:\n- poor: 0 to 3\n- good: 8 or more",
  "- layout: tidy\n- words: plain\n- Note: be strict\n\nScores mean this:\n- 0-3: poor\n- 8 or more: good",
  "Product: a shop\nAudience: anyone\n\n- layout: tidy\n- words: plain\n\n```\n- other: x\n```\n<!--\n- old: x\n-->",
  "# Shop\n- owner: sales\n## Criteria\n- layout\n- words\n## Browsers\n- Chrome: newest",
  "## Criteria\n### 1. Layout\n- grid: even\n### 2. Words\nPlain.\n## Notes\n### Other",
  "| Criterion | Meaning |\n|---|---|\n| **Layout** | tidy |\n| Words | plain |",
  "# Rubric\nScore each from 0 to 10.\n## Layout\nTidy.\n## Words\nPlain.\n## Notes\nBe strict.",
  "Score each from 0 to 10.\n## The criteria\n- layout: tidy\n- words: plain",
  "- layout: tidy\r-\u00a0words:\u00a0plain",
  "layout: is it tidy?\nwords: are they plain?",
  "Score each of these:\n- layout\n- words\n- Layout",
])("%j names layout and words", (rubric) => {
  expect(namesIn(rubric)).toEqual(["layout", "words"]);
});

test.each([
  "The page is legible.\nVERDICT: PASS",
  "Goal: a tidy page. Give one score.",
  "Give one score.\n- Be strict.\n- Look at http://localhost:3000 at 10:30",
  "Is it good?\n- 0: broken\n- 5: usable\n- 10 (best): finished\n- PASS: fine",
  "Answer like this:\nSCORE layout: 8\nSCORE words: 9",
  "# Look\n## Background\nA shop.\n## What matters\nEverything.",
])("%j names none", (rubric) => {
  expect(namesIn(rubric)).toEqual([]);
});

test("sentences that are each to be scored are criteria for which any name will do", () => {
  expect(readCriteria("Score each from 0 to 10.\n- The page is easy to read")).toEqual([
    { name: "The page is easy to read", unnamed: true },
  ]);
});

test("whatever the rubric, a name fits into a SCORE line", () => {
  const piece = fc.constantFrom("\n- ", "\n## ", "\n| ", "\n", "Criteria", ": ", "=", "**", "a b", "é", "(", "1. ");
  const rubrics = fc.array(piece, { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(rubrics, (rubric) => {
      expect(namesIn(rubric).filter((name) => !/^[^:=\n]+$/.test(name))).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
