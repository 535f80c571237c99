import { expect, test } from "vitest";
import { holdersOfOwnExamples } from "../../../../../src/guard/change/doctests.ts";

const moduleWith = (top: string, shown: string, body: string) =>
  `"""\n>>> sq(1)\n${top}\n"""\ndef sq(x):\n    """\n    >>> sq(3)\n    ${shown}\n    """\n    return ${body}\n`;
const BEFORE = moduleWith("1", "9", "x * x");

test("an example that prints something else is told by its holder", () => {
  expect(holdersOfOwnExamples(moduleWith("1", "18", "x * x"), BEFORE)).toEqual(["sq"]);
  expect(holdersOfOwnExamples(moduleWith("2", "9", "x * x"), BEFORE)).toEqual([""]);
});

test("other code and other line ends change no example", () => {
  expect(holdersOfOwnExamples(moduleWith("1", "9", "x ** 2").replaceAll("\n", "\r\n"), BEFORE)).toEqual([]);
});
