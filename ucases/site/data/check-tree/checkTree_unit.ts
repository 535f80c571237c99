import { expect, test } from "vitest";
import { callTree } from "../../../../site/data/call-tree.ts";
import { callsOf } from "../../../../site/data/calls.ts";
import { checkTree } from "../../../../site/data/check-tree.ts";
import { BOTH, traceOf } from "../../../support/traces.ts";

const problemsOf = (trace) => checkTree(callTree(callsOf(trace)), trace);

test("accepts two calls that overlap under their one caller", () => {
  expect(problemsOf(traceOf(BOTH, ["test", 0, 0]))).toEqual([]);
});

test("refuses a tree in which price calls stock, though stock's time lies within price's", () => {
  expect(problemsOf(traceOf(BOTH, ["test", 0, 1]))).toEqual([
    "stock is shown as called by price, which was not running then.",
  ]);
});

test("refuses a tree that lacks a call", () => {
  const trace = traceOf(BOTH, ["test", 0, 0]);
  expect(checkTree(callTree(callsOf(trace).slice(0, 2)), trace)).toEqual(["The tree and the events differ in 1 call."]);
});

test.each([
  [BOTH, ["test", "test", 0], 0, "price is shown as called by the test"],
  ["+0 0 0, +1 1 10, -0 0 20, -1 1 90", ["test", 0], 0, "1 call stopped while not the one running"],
  ["-0 0 5", [], 0, "1 call stopped while not the one running"],
  ["+0 0 0, -0 0 5", ["test"], 12, "12 events past the limit"],
  ["+0 0 9, -0 0 5", ["test"], 0, "The clock went backwards"],
])("says what is wrong with %s", (events, callers, dropped, words) => {
  expect(problemsOf(traceOf(events, callers, dropped)).join(" ")).toContain(words);
});
