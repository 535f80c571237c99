import { expect, test } from "vitest";
import { comparedIn } from "../../../../src/collect/compared.ts";

const thrown = (message: string, expected: unknown, actual: unknown) =>
  Object.assign(new Error(message), { expected, actual, showDiff: true });

test("a parsed body is the actual value only where a parsed body was expected", () => {
  expect(comparedIn(thrown("expected '599' response body, got 'Status 599'", "599", {}))).toBeUndefined();
  expect(comparedIn(thrown("expected body 'a' to match /b/", /b/, {}))).toBeUndefined();
  expect(comparedIn(thrown("expected { a: 1 } response body, got {}", { a: 1 }, {}))).toMatchObject({ actual: "{}" });
});
