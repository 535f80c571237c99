import { expect, test } from "vitest";
import { combine } from "../../../../../src/model/combine.ts";
import { pack } from "../../../../../src/model/int-set.ts";
import { newDryRun } from "../../../../../src/mutate/execute/dry-run.ts";
import { settler } from "../../../../../src/mutate/execute/settle.ts";
import { testFilesOf } from "../../../../../src/mutate/plan/test-files.ts";
import { openKillMatrix } from "../../../../../src/mutate/results/kill-matrix.ts";
import { tally } from "../../../../../src/mutate/results/tally.ts";
import { evidence, mutant } from "../../../../support/facts.ts";

/** The baseline says that both test files load the mutant's file. Alone, `b.js` does not. */
function fateOfTopLevelMutant(ofB: object, reachedByA: string[] | "all" = "all") {
  const shared = { loaded: pack([0]), sharedProcess: true };
  const given = evidence({
    tests: [{ file: "a.js", calls: ["total"] }, { file: "b.js" }],
    testFiles: [
      { path: "a.js", ...shared },
      { path: "b.js", ...shared, ...ofB },
    ],
  });
  const facts = combine(given);
  const planned = {
    ...mutant({ line: 1, operator: "remove-call", original: "app.use(log);", replacement: "" }),
    number: 0,
    start: 0,
  };
  const [a, b] = testFilesOf(facts, given.parts);
  const matrix = openKillMatrix([a, b], [planned], { suspectsOf: () => [] });
  const [ofFirst, ofSecond] = matrix.pairsOfMutant.get(planned);
  const { results, unswitched } = settler(facts, [planned])({ ...newDryRun(b), switches: new Set() }, [ofSecond]);
  if (unswitched.size > 0) return "tried in a process of its own";
  matrix.record(b, results);
  matrix.record(a, [
    [ofFirst, { status: "passed" }, reachedByA === "all" ? a.tests.map(({ key }) => key) : reachedByA],
  ]);
  return tally(matrix, ({ index }) => index, "unfinished")[0].status;
}

test("a test file that only shared its process with a file's loader does not make an error of a survivor", () => {
  expect(fateOfTopLevelMutant({})).toBe("survived");
});

test("the doubt stands where no test file reached the mutant", () => {
  expect(fateOfTopLevelMutant({}, [])).toBe("error");
});

test.each([
  ["started a process", { read: undefined }],
  ["had its process to itself", { sharedProcess: undefined }],
])("a test file that %s is still tried", (_, facts) => {
  expect(fateOfTopLevelMutant(facts)).toBe("tried in a process of its own");
});
