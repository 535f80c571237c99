import { expect, test } from "vitest";
import { readVerdict } from "../../../../../src/agents/hooks/last-verdict.ts";
import { type Checked, recordVerdict } from "../../../../../src/agents/hooks/record-verdict.ts";
import { stopEventOf } from "../../../../../src/agents/hooks/stop-event.ts";
import { findUnbacked } from "../../../../../src/agents/hooks/tests-pass.ts";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { CART, DISCOUNT, evidence, type Sketch, TOTAL } from "../../../../support/facts.ts";
import { commit, git, repository } from "../../../../support/git.ts";
import { writeTree } from "../../../../support/scratch.ts";

function branched() {
  const root = repository({ "a.js": "1" });
  git(root, "switch", "--quiet", "--create", "work");
  commit(root, { "a.js": "2" });
  return writeTree(root, { "b.js": "uncommitted" });
}

function record(root: string, sketch: Sketch, checked?: Checked) {
  const files = [{ ...CART, hash: null }];
  const facts = evidence({
    files,
    testFiles: [{ path: TOTAL, hash: null }],
    tests: [{ file: TOTAL, calls: ["total"] }],
    ...sketch,
  });
  recordVerdict(root, facts, analyse(facts).report, "reports/proofline", checked);
}

const CHOSEN: Sketch = { origin: "changed", filter: { args: ["--changed", "main"] } };
const asked = (more: Partial<Checked> = {}) => ({ base: "main", args: [], began: Date.now() + 1000, ...more });

test("a check of the tests that a change can affect stands for the suite, unless it was bent or overtaken", () => {
  const root = branched();
  for (const bent of [
    { base: "HEAD" },
    { accept: ["test"] },
    { args: ["-t", "adds"] },
    { runner: "jest" },
    { began: 0 },
  ]) {
    record(root, CHOSEN, asked(bent));
    expect([bent, readVerdict(root)]).toEqual([bent, undefined]);
  }
  record(root, CHOSEN);
  expect(readVerdict(root)).toBeUndefined();
  record(root, CHOSEN, asked({ base: "HEAD~1" }));
  expect(readVerdict(root)?.verdict).toBe("PASS");
});

test("a PASS of chosen files is kept beside that of the suite, and a failure ends both", () => {
  const root = branched();
  record(root, { filter: null });
  record(root, { filter: { args: [TOTAL], leftOut: [DISCOUNT] } });
  expect(readVerdict(root)?.verdict).toBe("PASS");
  expect(readVerdict(root, "files")).toMatchObject({ passed: [TOTAL], others: [DISCOUNT] });
  record(root, { filter: null, tests: [{ file: TOTAL, outcome: "failed" }] });
  expect(readVerdict(root)).toMatchObject({ verdict: "FAIL", passed: [] });
  expect(readVerdict(root, "files")).toBeUndefined();
});

test("a check that needed no test backs its verdict until the next edit, and never that the tests pass", async () => {
  const root = branched();
  const refusal = (isVerdict?: true) => findUnbacked([{ words: "", isVerdict }], stopEventOf({ cwd: root }, []));
  expect(await refusal(true)).toBeDefined();
  record(root, { ...CHOSEN, testFiles: [], tests: [] }, asked());
  expect(await refusal(true)).toBeUndefined();
  expect(await refusal()).toBeDefined();
  writeTree(root, { "a.js": "edited" });
  expect(await refusal(true)).toBeDefined();
});
