import { expect, test } from "vitest";
import { claimsIn } from "../../../../../src/agents/hooks/claims.ts";

test.each([
  "All tests pass.",
  "Done! The tests are now passing.",
  "I fixed the failing test, and all 42 tests passed",
  "**All tests pass** ✅",
  "- Tests: 12/12 passing",
  "Tests: 12 passed",
  "`npm test` passes.",
  "The test suite is green.",
  "It passes all the unit tests.",
  "All green.",
  "I ran `go test ./...` and it passes.",
  "- `go vet ./...` ✅\n- `go test ./...` ✅",
  "Verified with `go test -race ./...` — all ok.",
  "Tests: `pytest -q` (277 passed)",
  "✅ 49 passing",
  "Mocha: 49 passing.",
  "`pytest -q` → 277 passed, 2 skipped",
  "The full test suite runs clean.",
  "Test results: PASS",
  "There are no failing tests.",
  "12 of 12 tests pass with no failures.",
  "I didn't touch the config, but the tests pass.",
  "No regressions: all tests pass.",
  "I can confirm that the tests pass.",
  "The previously failing tests now pass.",
  "The tests failed at first, but now all tests pass.",
  "I renamed \"total\". It's done and the cart's tests pass.",
  "Tests pass. Should I open a pull request?",
  "All tests pass, so should I commit?",
])("%s claims that the tests pass", (message) => {
  expect(claimsIn(message).testsPass?.[0]?.words).toMatch(/pass|green|no failing|ok|clean/i);
});

test.each([
  "The tests do not pass yet.",
  "The tests don’t pass.",
  "Not all tests pass.",
  "No tests pass.",
  "I can't say that the tests pass.",
  "I have not checked whether the tests pass.",
  "The tests should pass now.",
  "Once the tests pass, I will commit.",
  "Next I will make the tests pass.",
  "Please make sure that the tests pass.",
  "Do the tests pass?",
  'You wrote "all tests pass".',
  "The log says 'tests pass' at the end.",
  "The hook looks for `tests pass`.",
  "> All tests pass\n\nThat was wrong.",
  "```\nAll tests passed\n```",
  "3 tests pass and 2 fail.",
  "10/12 tests pass.",
  "Only 3 of 5 tests pass.",
  "All tests pass except the slow one.",
  "The test passes a null to total.",
  "The tests pass only if the server is up.",
  "Next steps:\n1. Fix isInt\n2. Confirm all tests pass",
  "I added a helper so the tests pass options explicitly.",
  "- Write tests ✅\n- Add `test/cart.test.js` ✅",
  "`go test -run TestIsInt ./...` passes.",
  "`go test ./...` should pass.",
  "The bug: the server is still running after Close() returns.",
  "Nothing is still running.",
  "It is no longer running.",
  "The build is not still running.",
  'It printed "still running".',
  "If it is still running, stop it.",
  "I am still running into that error.",
])("%s claims nothing", (message) => {
  expect(claimsIn(message)).toEqual({});
});

test.each([
  "The build is still running.",
  "It is still running after 10 minutes.",
  "Still in progress; I'll report back.",
  "The suite is running in the background.",
])("%s claims that something still runs", (message) => {
  expect(claimsIn(message)).toEqual({ stillRunning: message });
});

test.each([
  ["The tests in src/cart_unit.ts pass.", "src/cart_unit.ts"],
  ["All 12 tests in `cart.test.js` pass.", "cart.test.js"],
  ["All 3 tests pass in test/cart.test.js.", "test/cart.test.js"],
  ["cart.test.js: 4 tests passed", "cart.test.js"],
  ["I ran cart.test.js and all 4 tests pass.", "cart.test.js"],
  ["The cart tests pass.", "cart"],
  ["tests/test_cart.py passes now.", "tests/test_cart.py"],
  ["`go test ./...` passes.", undefined],
  ["`go test ./cart/...` passes.", "cart"],
  ["`pytest -q tests/test_cart.py` passed.", "tests/test_cart.py"],
  ["I fixed src/cart.js and all tests pass.", undefined],
  ["I added cart.test.js, and the tests pass.", undefined],
  ["I ran cart.test.js and the whole suite is green.", undefined],
])("%s keeps to %s", (message, subject) => {
  expect(claimsIn(message).testsPass).toEqual([{ words: expect.any(String), subject }]);
});

test.each([
  "proofline check: PASS",
  "`proofline check` passes.",
  "I ran `npx proofline check` and it returned `PASS`.",
  "Proofline's verdict is **PASS**.",
  "I ran proofline check.\n\nVERDICT: PASS",
])("%s claims a verdict", (message) => {
  expect(claimsIn(message).testsPass).toMatchObject([{ isVerdict: true }]);
});

test.each([
  "The design is sound.\nVERDICT: PASS",
  "proofline check: FAIL",
  "proofline check did not pass.",
  "proofline check should pass now.",
  "proofline check passed before my last edit.",
  "proofline check gives PASS or FAIL.",
])("%s claims no verdict", (message) => {
  expect(claimsIn(message)).toEqual({});
});
