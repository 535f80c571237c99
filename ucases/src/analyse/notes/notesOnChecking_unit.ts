import { expect, test } from "vitest";
import { byLines, listed, reportFrom, TOTAL } from "../../../support/facts.ts";

const file = "src/cart.test.ts";
const many = (length, sketch) => Array.from({ length }, () => ({ file, ...sketch }));
const notesOn = (sketch) => reportFrom(sketch).notes.join("\n");

test("names an excuse that covers a fifth of the suite, and no rarer one", () => {
  const excused = many(4, { contacts: ["read-filled"] });
  expect(notesOn({ tests: [...excused, ...many(16, { calls: ["total"] })] })).toContain(
    "read-filled, covers 4 of 20 passing tests",
  );
  expect(notesOn({ tests: [...excused, ...many(17, { calls: ["total"] })] })).toBe("");
});

test("names the files whose tests were not checked", () => {
  const tests = [{ file: "a.test.ts", calls: ["total"], contacts: null, assertions: null }];
  expect(notesOn({ tests })).toMatch(/^Not checked: 1 of 1 passing test, in a.test.ts. Its own code could not be/);
});

test.each([
  ["a plain coverage file", { origin: "input", files: [listed("src/cart.ts", [1], [2])] }],
  ["JUnit", { origin: "input", files: [], tests: [{ file, touches: null, contacts: null, assertions: null }] }],
])("says that %s cannot show fakes", (_, sketch) => {
  expect(notesOn(sketch)).toContain("cannot show fake tests");
});

test("says how little an owner file's lines can show", () => {
  expect(notesOn({ origin: "input", tests: [byLines(TOTAL, [11])] })).toContain("no other fake test can be");
});

test("does not blame the input where a run had no test to check", () => {
  expect(notesOn({ tests: [] })).toBe("");
  expect(notesOn({ tests: [{ file, outcome: "no-result", touches: null, contacts: null }] })).toBe("");
});
