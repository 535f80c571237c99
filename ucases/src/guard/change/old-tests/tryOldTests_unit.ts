import { expect, test } from "vitest";
import { tryOldTests } from "../../../../../src/guard/change/old-tests.ts";
import { splitOf } from "../../../../support/change.ts";

const BEFORE = {
  "cart.go": "package cart\nfunc Total() int { return 1 }\n",
  "cart_test.go": "package cart\nfunc TestTotal(t *testing.T) { check(t, Total()) }\n",
  "check_test.go": "package cart\nconst want = 1\n",
  "testdata/want.txt": "1",
};
const EDITS = { "cart.go": BEFORE["cart.go"].replace("1", "2"), "check_test.go": "package cart\nconst want = 2\n" };

/** What is said of the unchanged test, which passed at the base and fails on the new code. */
async function brokenBy(edits: Record<string, string>, accepted: string[]) {
  const runWith = (outcome: string) => ({
    facts: { tests: [{ file: "cart_test.go", name: "TestTotal", repeat: 0, outcome }], faults: [] },
    missing: [],
    stop: null,
  });
  const inquiry = {
    split: splitOf(BEFORE, edits),
    names: { lost: [], gained: [] },
    facts: runWith("passed").facts,
    crossings: { run: async () => runWith("failed") },
    job: { base: { name: "main" }, say() {}, isAccepted: (path: string) => accepted.includes(path) },
  };
  const { broken } = await tryOldTests(inquiry, ["cart_test.go", "check_test.go"], runWith("passed"));
  return broken.map(({ name, accepted }) => [name, accepted === true]);
}

test("an unchanged test with no changed fixture or config is accepted only by its own file's name", async () => {
  expect(await brokenBy(EDITS, [])).toEqual([["TestTotal", false]]);
  expect(await brokenBy(EDITS, ["cart_test.go"])).toEqual([["TestTotal", true]]);
});

test("accepting the fixture that changed settles an unchanged test", async () => {
  const edits = { ...EDITS, "testdata/want.txt": "2" };
  expect(await brokenBy(edits, [])).toEqual([["TestTotal", false]]);
  expect(await brokenBy(edits, ["testdata/want.txt"])).toEqual([["TestTotal", true]]);
});
