import fc from "fast-check";
import { expect, test } from "vitest";
import { parseAnswer } from "../../../../../src/agents/assess/answers.ts";

const BUG = { summary: "It works.", isBug: "no", why: "The docs say so.", places: [] };

test("the answer is found among words, with or without a block, whatever its strings hold", () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom("```", "json", "\n", "{", "}", '"') }), (odd) => {
    const json = JSON.stringify({ ...BUG, why: `a${odd}z` }, null, 2);
    for (const said of [
      `Done: ${json} Bye.`,
      `I saw {this}.\n\`\`\`json\n{}\n\`\`\`\n\`\`\`json\n${json}\n\`\`\`\n{Bye}`,
    ])
      expect(parseAnswer("bug", said, 0).opinion).toMatchObject({ why: `a${odd}z` });
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("each fault names its field", () => {
  const faultsOf = (more: object) => parseAnswer("bug", JSON.stringify({ ...BUG, ...more }), 0).faults;
  expect(faultsOf({ isBug: true, summary: " " }).map((fault) => fault.split(":")[0])).toEqual(["summary", "isBug"]);
  expect(faultsOf({ isBug: "yes" })).toEqual(["places: name where the bug is."]);
  expect(parseAnswer("bug", "{ no }", 0).faults[0]).toContain("not valid JSON");
});

test("each item of a checklist is answered exactly once", () => {
  const checklist = [1, 1, 3].map((item) => ({ item, answer: "met", why: "Seen." }));
  expect(parseAnswer("change", JSON.stringify({ summary: "Fine.", places: [], checklist }), 2)).toEqual({
    faults: [
      "checklist: item 2 has no answer.",
      "checklist: item 1 is answered twice.",
      "checklist: there is no item 3.",
    ],
  });
});
