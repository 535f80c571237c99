import { expect, test } from "vitest";
import { untakenOf } from "../../../../src/render/untaken.ts";
import { outlineJavaScript } from "../../../../src/source/javascript/outline.ts";

test.each([
  ["  if (a) b();", ["Never false: if (a) b();", "Never true: if (a) b();"]],
  ['f("é😀", a ?? b);', ["Operand 1 was never evaluated: a ?? b);", "Operand 2 was never evaluated: a ?? b);"]],
  [
    "x = iffy(a) ? 1 : 2;",
    ["Branch 1 was never taken: iffy(a) ? 1 : 2;", "Branch 2 was never taken: iffy(a) ? 1 : 2;"],
  ],
  ["switch (a) { case 1: }", ["Case 1 was never taken: switch (a) { case 1: }"]],
])("reads the collector's keys for %s", (line, expected) => {
  const told = outlineJavaScript("a.js", line).branches.map(({ key }) => untakenOf(key, line));
  expect(told.map(({ words, code }) => `${words}: ${code}`).sort()).toEqual(expected);
});

test("does not guess where a key names no place, or the source is left out", () => {
  expect([untakenOf("#0.1", "if (a) b();"), untakenOf("0:1", "")]).toEqual([undefined, undefined]);
});
