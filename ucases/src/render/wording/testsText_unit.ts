import { expect, test } from "vitest";
import { testsText } from "../../../../src/render/wording.ts";

const totals = (tests, checked, more) => ({
  tests: { passed: 0, failed: 0, skipped: 0, "no-result": 0, ...tests },
  checked: checked && { flagged: 0, clear: 0, excused: 0, "not-checked": 0, ...checked },
  ...more,
});

test.each([
  [
    "412 passed: 31 prove nothing, 20 excused, 4 not checked",
    totals({ passed: 412 }, { flagged: 31, excused: 20, "not-checked": 4 }, { fake: 31 }),
  ],
  ["3 passed: 1 proves nothing, 1 otherwise flagged", totals({ passed: 3 }, { flagged: 2 }, { fake: 1 })],
  [
    "2 failed; 5 passed: all clear (advice on 1); 1 skipped",
    totals({ passed: 5, failed: 2, skipped: 1 }, { clear: 5 }, { advised: 1 }),
  ],
  ["1 no result; 0 passed", totals({ "no-result": 1 }, {})],
  ["7 passed", totals({ passed: 7 })],
])("says %s", (text, counts) => {
  expect(testsText(counts)).toBe(text);
});
