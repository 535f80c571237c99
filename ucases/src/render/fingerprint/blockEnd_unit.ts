import { expect, test } from "vitest";
import { blockEnd } from "../../../../src/render/fingerprint.ts";

test.each([
  ["a block", 'test("a", () => {\n  x();\n\n  y();\n});\n\ntest("b", () => {});', 5],
  ["one line", '  test("a", () => x());\n});', 1],
  ["a table", 'test.each([\n  1,\n])("a", () => {\n  x();\n});\n// next', 5],
  ["Python", "def test_a():\n    x()\n\ndef test_b():\n    y()", 2],
  ["Lua", 'it("a", function()\n  x()\nend)\nit("b", f)', 3],
])("finds the last line of a test written as %s", (_, text, end) => {
  expect(blockEnd(text.split("\n"), 1)).toBe(end);
});
