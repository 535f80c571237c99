import { expect, test } from "vitest";
import { leakedMock } from "../../../../../src/analyse/findings/leaked-mock.ts";
import { context, TOTAL } from "../../../../support/facts.ts";

test("names what a test left in place", () => {
  const raised = leakedMock(
    context({
      tests: [
        { file: TOTAL, leaks: ["fake timers"] },
        { file: TOTAL, leaks: [] },
      ],
    }),
  );
  expect(raised).toMatchObject([{ line: 1, message: expect.stringContaining("left fake timers in place") }]);
});
