import { expect, test } from "vitest";
import { segmentsOf } from "../../../../../site/views/change/segments.ts";

const changed = (name: string, line: number, endLine: number) => ({ name, line, endLine, tests: [] });

test("gives each changed function one stretch of rows, across hunks and within one", () => {
  const hunks = [
    { before: 1, after: 1, lines: ["+import a", " "] },
    { before: 9, after: 10, lines: [" f() {", "+one"] },
    { before: 28, after: 30, lines: ["-two", " }", "+// On g.", "+g() {}"] },
  ];
  const segments = segmentsOf({
    path: "a.js",
    hunks,
    functions: [changed("f", 10, 30), changed("g", 32, 32), changed("h", 32, 32)],
  });
  expect(segments.map((each) => [each.function?.name, each.rows.map(({ text }) => text)])).toEqual([
    [undefined, ["import a", ""]],
    ["f", ["f() {", "one", "two", "}"]],
    ["g", ["// On g.", "g() {}"]],
    ["h", []],
  ]);
  expect(segments[1].rows.flatMap(({ skippedFrom }) => skippedFrom ?? [])).toEqual([3, 12]);
});

test("points at the words that an edit replaced, and at none in a line that was rewritten", () => {
  const lines = ["-expect(fee).toBe(100);", "-return a;", "+expect(fee).toBe(150);", "+throw new Error()"];
  const [{ rows }] = segmentsOf({ path: "a.js", hunks: [{ before: 1, after: 1, lines }], functions: [] });
  expect(rows.map(({ text, edited }) => edited && text.slice(...edited))).toEqual(["100", undefined, "150", undefined]);
});
