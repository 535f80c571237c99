import { expect, test } from "vitest";
import type { Assessment } from "../../../../../src/agents/assess/assessment.ts";
import { sectionsOf } from "../../../../../src/agents/assess/sections.ts";

const itemsOf = (more: object) =>
  sectionsOf({ reasons: [], notes: [], places: [], ...more } as unknown as Assessment).flatMap(({ items }) => items);

test("a wrong line is told from an invented function, and the score keeps both flags", () => {
  const places = [
    { file: "a.js", function: "parse", line: 90 },
    { file: "a.js", function: "gone" },
  ];
  const texts = itemsOf({
    opinion: { summary: "", questions: [], places },
    places: [
      { status: "missing", note: "the function is on lines 1 to 3", function: "parse" },
      { status: "missing", note: "the file has no such function" },
    ],
    score: { fix: "abc", changed: [], hits: ["none", "none"] },
  }).map(({ text }) => text);
  expect(texts).toContain("a.js:90 parse: WRONG LINE: the function is on lines 1 to 3");
  expect(texts).toContain("a.js:90 parse (wrong line): counts as a miss");
  expect(texts).toContain("a.js gone (does not exist): counts as a miss");
});

test("check's answers stand under the change that they are about", () => {
  const answers = [{ question: "Is it run?", answer: "Yes." }];
  expect(itemsOf({ check: { base: "main", answers, findings: [] } })).toEqual([
    { text: "The change since main:", details: [expect.stringContaining("Is it run? Yes.")] },
  ]);
});
