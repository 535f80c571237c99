import { expect, test } from "vitest";
import { replacementChar } from "../../../../../src/analyse/findings/replacement-char.ts";
import { context, reportFrom, TOTAL } from "../../../../support/facts.ts";

test("blocks in owner files alone", () => {
  const testFiles = [TOTAL, "src/cart.test.ts"].map((path) => ({ path, replacementChars: [4] }));
  expect(replacementChar(context({ testFiles }))).toMatchObject([{ file: TOTAL, line: 4 }]);
  expect(reportFrom({ testFiles }).findings).toContainEqual(expect.objectContaining({ line: 4, level: "block" }));
});
