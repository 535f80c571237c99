import { expect, test } from "vitest";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { factsOfRerun } from "../../../../../src/analyse/queries/candidate.ts";
import { hashText } from "../../../../../src/model/hash.ts";
import { DISCOUNT, evidence, type Sketch, TOTAL } from "../../../../support/facts.ts";

const content = "test();";
const owned = { path: DISCOUNT, target: "src/cart", name: "discount" };
const suite = analyse(evidence({ tests: [{ file: TOTAL, calls: ["total"] }] }));
const run = (attempt: number, outcome = "passed", more: Sketch = {}): Sketch => ({
  suite: "candidate",
  attempt,
  tests: [{ file: DISCOUNT, calls: ["discount", "total"], outcome }],
  testFiles: [{ path: DISCOUNT, hash: hashText(content) }],
  ...more,
});
function factsOf(sketches: Sketch[], { runs = 1, existing = [] as string[], ...more } = {}) {
  const task = {
    kind: "candidate",
    path: DISCOUNT,
    content,
    runs,
    mutants: { of: { file: "src/cart.ts", name: "discount" }, existing },
  };
  return factsOfRerun({ owned, task, evidence: evidence(...sketches), suite, shardsMissing: false, ...more });
}
function mutation(statuses: string[]): Sketch {
  const place = {
    file: "src/cart.ts",
    column: 0,
    endLine: 21,
    endColumn: 1,
    operator: "literal",
    weakness: "boundary",
  };
  const tests = { reachedBy: "", killedBy: "", passedBy: "" };
  return {
    mutation: {
      unreliable: "",
      mutants: statuses.map((status, at) => ({ ...place, ...tests, id: `m${at}`, line: at + 1, status })),
    },
  };
}

test.for([
  [["passed", "passed"], "passed"],
  [["failed", "failed"], "failed"],
  [["failed", "passed"], "flaky"],
  [["passed", "no-result"], "no-result"],
  [["passed"], "no-result"],
  [["skipped", "skipped"], "skipped"],
])("of two runs, %j is %s", ([seen, outcome]) => {
  const runs = seen.map((each, at) => run(at + 1, each));
  expect(factsOf(runs, { runs: 2 }).outcome).toBe(outcome);
});

test("added lines are those that the suite lacks: a bound where it is incomplete, and not known where either did not run", () => {
  expect(factsOf([run(1)]).added).toEqual({ lines: 1, exact: true, files: [{ path: "src/cart.ts", lines: [21] }] });
  expect(factsOf([run(1)], { shardsMissing: true }).added.exact).toBe(false);
  expect(factsOf([run(1)], { suite: undefined }).added).toBeNull();
  const unloadable = run(1, "", { tests: [], faults: [{ kind: "test-file", file: DISCOUNT, message: "Syntax." }] });
  expect(factsOf([unloadable])).toMatchObject({ outcome: "no-result", added: null, faults: ["Syntax."] });
});

test("a kill is new only where the existing tests were tried and let the mutant live", () => {
  const ours = run(1, "passed", mutation(["killed", "timeout", "survived", "error"]));
  const theirs = { suite: "existing", ...mutation(["killed", "survived", "killed", "error"]) };
  const existing = [TOTAL];
  expect(factsOf([ours, theirs], { existing }).mutants).toMatchObject({
    total: 3,
    killed: 2,
    exact: true,
    newlyKilled: [{ line: 2 }],
    survived: [{ line: 3 }],
  });
  expect(factsOf([ours], { existing }).mutants.exact).toBe(false);
  expect(factsOf([run(1)]).mutants).toBeNull();
});

test("evidence of another text gives no facts", () => {
  expect(factsOf([run(1, "passed", { testFiles: [] })])).toEqual({
    cause: expect.stringContaining("not of this text"),
  });
});
