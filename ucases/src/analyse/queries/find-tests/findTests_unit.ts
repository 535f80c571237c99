import { expect, test } from "vitest";
import { findTests } from "../../../../../src/analyse/queries/find-tests.ts";

const tests = [
  { file: "a.test.ts", line: 3, name: "adds" },
  { file: "a.test.ts", line: 9, name: "adds", repeat: 1 },
  { file: "a.test.ts", line: 15, name: "Adds nothing" },
  { file: "b.test.ts", line: 4, name: "adds" },
];

test.each([
  [{ file: "a.test.ts", line: 9 }, [9]],
  [{ file: "a.test.ts", line: 12 }, [9]],
  [{ file: "a.test.ts", line: 1 }, []],
  [{ file: "a.test.ts" }, [3, 9, 15]],
  [{ file: "a.test.ts", name: "adds" }, [3, 9]],
  [{ name: "adds #2" }, [9]],
  [{ name: "NOTHING" }, [15]],
  [{ name: "add" }, [3, 9, 15, 4]],
])("takes %o for the tests on lines %o", (wanted, lines) => {
  expect(findTests(tests, wanted).map(({ line }) => line)).toEqual(lines);
});
