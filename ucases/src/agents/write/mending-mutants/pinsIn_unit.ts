import { expect, test } from "vitest";
import { pinsIn } from "../../../../../src/agents/write/mending-mutants.ts";
import type { SuspectedBug } from "../../../../../src/model/writing.ts";

const open = [{ id: "<=" }, { id: "true" }, { id: "other" }];
const gates = (alive: string[], passesOn: string[]) =>
  pinsIn(
    alive.map((id) => ({ id })),
    open,
    [{ test: "equal", passesOn } as SuspectedBug],
  ).map(({ gate }) => gate);

test("a test pins a suspected bug only if it kills every mutant on which the case passes", () => {
  expect(gates(["other"], ["<=", "true"])).toEqual(["bent"]);
  expect(gates(["<="], ["<=", "true"])).toEqual([]);
  expect(gates([], [])).toEqual([]);
  expect(gates([], ["killed by the project's own test"])).toEqual([]);
});
