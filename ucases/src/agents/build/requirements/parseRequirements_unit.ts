import { expect, test } from "vitest";
import { parseRequirements } from "../../../../../src/agents/build/requirements.ts";

const parse = (page: string) => parseRequirements(page, "needs.md").map(({ id, text }) => `${id} ${text}`);

test("numbered lines are requirements, and nested lists, code and years are not", () => {
  const page = "2024 was good.\r\n\r\n1. Adds\r\n   1. twice\r\n\r\n```\r\n2. code\r\n```\r\n## 2.1 Halves\r 3) Ends";
  expect(parse(page)).toEqual(["R1 Adds 1. twice", "R2.1 Halves", "R3 Ends"]);
});

test("where there are labels, plain numbers are other lists", () => {
  expect(parse("1. Intro\n\n- **REQ-7:** Adds\n- R2. Halves")).toEqual(["REQ-7 Adds", "R2 Halves"]);
});

test("a page with no number, or with one twice, is refused", () => {
  expect(() => parse("Make it good.")).toThrow("needs.md has no numbered requirement");
  expect(() => parse("1. Adds\n\n1. Halves")).toThrow("needs.md has the number 1 twice");
});
