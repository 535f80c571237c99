import { expect, test } from "vitest";
import { failedCaseOf, openBugsIn } from "../../../../../src/agents/write/suspected-bugs.ts";
import type { TestError, TestEvidence } from "../../../../../src/model/test-evidence.ts";

const TEXT = "const cart = new Cart();\nassert.equal(cart.total(), 7);";
function failing(error: Partial<TestError> = { expected: "7", actual: "0" }, file = "a.js") {
  const evidence = { file, name: "adds", line: 1, endLine: 2, error: { message: "", at: { file, line: 2 }, ...error } };
  return { text: TEXT, failedCases: failedCaseOf(evidence as TestEvidence, TEXT, "Cart.total") };
}

test("a case that still fails is reported once, with its code", () => {
  expect(openBugsIn([failing(), {}, failing()])).toMatchObject([{ test: "adds", code: TEXT, fate: "failing" }]);
});

test("a case that was taken out is still reported", () => {
  expect(openBugsIn([failing(), { text: "other();", isGreen: true }])).toMatchObject([{ fate: "withdrawn" }]);
});

test("a case whose set-up was mended is no bug", () => {
  expect(openBugsIn([failing(), { text: TEXT.replace("\n", "\ncart.add(7);\n"), isGreen: true }])).toEqual([]);
});

test("a slip in the test's own code is no bug", () => {
  expect(openBugsIn([failing({ message: "ReferenceError: cart is not defined" })])).toEqual([]);
});

test.for(["Total() = 0, want 7", "got 0; want 7", "expected 7, got 0"])("Go's %s gives both values", (message) => {
  expect(openBugsIn([failing({ message }, "a_test.go")])).toMatchObject([{ expected: "7", actual: "0" }]);
});

test("an earlier run's case is cleared only by a test of that name, with that expectation", () => {
  const earlier = openBugsIn([failing()]).map((each) => ({ ...each, isEarlier: true }));
  const after = (text: string) => openBugsIn([{ text, isGreen: true }], earlier);
  expect(after("assert.equal(other.size, 7);")).toMatchObject([{ test: "adds", isEarlier: true }]);
  expect(after(`// adds\n${TEXT.replace("7", "0")}`)).toMatchObject([{ fate: "bent" }]);
  expect(after(`// adds\n${TEXT}`)).toEqual([]);
});
