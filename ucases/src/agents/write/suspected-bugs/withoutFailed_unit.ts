import { expect, test } from "vitest";
import { type FailedCase, withoutFailed } from "../../../../../src/agents/write/suspected-bugs.ts";

test("the lines of the failed tests go, unless it is not known where one ends", () => {
  const text = "a\r\n\r\nb\r\nb\r\n\r\nc\r\n";
  expect(withoutFailed(text, [{ span: [3, 4] }] as FailedCase[])).toBe("a\r\n\r\nc\r\n");
  expect(withoutFailed(text, [{ span: [3, 4] }, {}] as FailedCase[])).toBeUndefined();
});
