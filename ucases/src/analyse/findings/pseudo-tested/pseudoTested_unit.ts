import { expect, test } from "vitest";
import { pack } from "../../../../../src/model/int-set.ts";
import { accusedOf, raisedAs, TOTAL } from "../../../../support/facts.ts";

const place = { file: "src/cart.ts", line: 11, column: 0, endLine: 11, endColumn: 4, function: "total" };
const mutant = {
  id: "m",
  ...place,
  operator: "empty-body",
  status: "survived",
  reachedBy: "",
  killedBy: "",
  passedBy: "",
  weakness: "other",
};
const tests = [{ name: "blind" }, { expectedFailure: true }, { name: "flaky" }, { name: "sharp" }].map((each) => ({
  file: TOTAL,
  calls: ["total"],
  ...each,
}));

test("is raised on the reliable tests that failed on no mutant", () => {
  const mutation = { mutants: [mutant], unreliable: pack([2]), failedOnNone: pack([0, 1, 2]) };
  expect(accusedOf("pseudo-tested", { tests, mutation })).toEqual(["blind"]);
});

test("is withdrawn when another shard saw the test kill", () => {
  const first = { tests, mutation: { mutants: [mutant], unreliable: "", failedOnNone: pack([0]) } };
  const killed = { ...mutant, id: "n", status: "killed", killedBy: pack([0]) };
  expect(raisedAs("pseudo-tested", [first, { tests, mutation: { mutants: [killed], unreliable: "" } }])).toEqual([]);
});
