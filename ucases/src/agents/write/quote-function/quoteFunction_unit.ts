import { expect, test } from "vitest";
import { quoteFunction } from "../../../../../src/agents/write/quote-function.ts";

test.for([
  ["a();|/**|Up to the limit.| */|f", "2  /**|3  Up to the limit.|4   */|5  f"],
  ["# Old||# Up to the limit.|@cache|f", "3  # Up to the limit.|4  @cache|5  f"],
  ["a(); /* of a */|f", "2  f"],
])("%s is quoted as %s", ([text = "", quoted = ""]) => {
  const lines = text.split("|");
  expect(quoteFunction(lines, { line: lines.length, endLine: lines.length })).toBe(quoted.replaceAll("|", "\n"));
});
