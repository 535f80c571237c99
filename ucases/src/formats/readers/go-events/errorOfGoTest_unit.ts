import { expect, test } from "vitest";
import { errorOfGoTest } from "../../../../../src/formats/readers/go-events.ts";

test.each([
  ["    a_test.go:5: got 2\n", "a_test.go:5: got 2"],
  ["    a_test.go:5: \n", "a_test.go:5: It failed, with no message."],
  ["", "It failed, or one of its subtests did."],
])("a failure that printed %j has words", (output, message) => {
  const failed = { name: "TestA", titles: ["TestA"], outcome: "failed", isPaused: false, output } as const;
  expect(errorOfGoTest(failed)?.message).toBe(message);
});
