import { expect, test } from "vitest";
import { completenessOf } from "../../../../src/analyse/complete.ts";
import { context, DISCOUNT, TOTAL } from "../../../support/facts.ts";

const tests = [{ file: TOTAL, calls: ["total"] }];
const passedOver = [{ path: DISCOUNT, selected: false }];
const byPath = { tests, testFiles: passedOver, filter: { args: [TOTAL], leftOut: [DISCOUNT] } };
const byName = { tests, filter: { args: ["-t", "adds"] } };
const shard = (index) => ({ tests, shard: { index, count: 2 }, filter: null });

test.each([
  ["a whole run", { tests, filter: null }],
  [
    "a failing run",
    { tests: [{ file: TOTAL, outcome: "failed" }], faults: [{ kind: "error", file: ".", message: "x" }] },
  ],
  ["a run whose config leaves a test file out", { tests, testFiles: passedOver, filter: null }],
  ["every shard", [shard(1), shard(2)]],
  ["coverage files beside owner files", { origin: "input", testFiles: passedOver }],
  ["filtered runs that together ran every file", [byPath, { suite: "b", tests: [{ file: DISCOUNT }] }]],
  ["a filtered run beside a whole one", [byName, { tests, filter: null }]],
  ["a filtered run that a later attempt replaced", [byName, { tests, attempt: 2, filter: null }]],
])("%s is complete", (_, sketch) => {
  expect(completenessOf(context(sketch))).toEqual({ complete: true });
});

test.each([
  ["a filter by path", byPath, `left out 1 test file (${DISCOUNT})`],
  ["a filter by name", byName, "filtered by -t adds"],
  ["a filter, beside another suite's whole run", [byName, { suite: "b", tests, filter: null }], "filtered by"],
  ["--changed", { tests, origin: "changed" }, "--changed"],
  ["a test file passed over, in evidence that names no filter", { tests, testFiles: passedOver }, "left out"],
  ["a stop", { tests, stop: "cap" }, "stopped"],
  ["a test with no result", { tests: [{ file: TOTAL, outcome: "no-result" }] }, "missing"],
  ["an unreadable input", { tests, faults: [{ kind: "input", file: "a.info", message: "x" }] }, "missing"],
  ["no test", {}, "missing"],
])("%s makes a report incomplete", (_, sketch, why) => {
  expect(completenessOf(context(sketch))).toEqual({ complete: false, incomplete: expect.stringContaining(why) });
});

test("a shard is incomplete also where it judges itself alone", () => {
  expect(completenessOf(context(shard(1), { loneShard: true })).incomplete).toBe("The report holds 1 of 2 shards");
});
