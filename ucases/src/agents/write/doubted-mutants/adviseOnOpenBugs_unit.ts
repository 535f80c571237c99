import { expect, test } from "vitest";
import { adviseOnOpenBugs } from "../../../../../src/agents/write/doubted-mutants.ts";
import { hashFunction, saveOpenBugs } from "../../../../../src/agents/write/open-bugs.ts";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { CART, evidence, mutant } from "../../../../support/facts.ts";
import { scratch, writeTree } from "../../../../support/scratch.ts";

const mutants = ["mends", "breaks"].map((id) => mutant({ id, advice: "Kill it." }));
const mutated = evidence({ mutation: { mutants, unreliable: "" } });
const bug = { test: "equal", code: "", message: "", fate: "failing", path: "t.js", text: "", callee: "total" };

test("a mutant on which a suspected bug's case passes is to be left alone, until its function changes", () => {
  const root = scratch({ [CART.path]: "a + b\n".repeat(20) });
  const total = hashFunction(root, analyse(mutated).report, { file: CART.path, name: "total" });
  saveOpenBugs(root, total, "first", [{ ...bug, passesOn: ["mends"] }]);
  const advice = () => adviseOnOpenBugs(mutated, root).parts[0].mutation.mutants.map((each) => each.advice);
  expect(advice()).toEqual([expect.stringMatching(/^Leave it/), "Kill it."]);
  writeTree(root, { [CART.path]: "a - b\n".repeat(20) });
  expect(advice()).toEqual(["Kill it.", "Kill it."]);
});

test("a damaged list of suspected bugs does not cost a run its evidence", () => {
  expect(adviseOnOpenBugs(mutated, scratch({ "reports/proofline/suspected-bugs.json": "[1]" }))).toBe(mutated);
});
