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
  expect(claimsIn(message).testsPass?.[0]?.words).toMatch(/pass|green|no failing/i);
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
