import { expect, test } from "vitest";
import type { Built } from "../../../../../src/agents/build/job.ts";
import { reportOn } from "../../../../../src/agents/build/report.ts";

function stepsOf(...given: [Built["outcome"], object][]) {
  const steps = given.map(([outcome, judged]) => ({
    ...{ title: "A step", requirements: [], repairs: 0, revisions: 0, outcome },
    judged: { commit: "one", objections: [], reasons: [], ...judged },
  }));
  const plan = { design: "", steps, tests: [], files: {}, red: [], commit: "stubs" };
  return reportOn([], { plan, steps, gates: [], answers: [] }).steps;
}

test("a step that was accepted says so where no reviewer has read it", () => {
  const [unread, read] = stepsOf(["accepted", {}], ["accepted", { commit: "two", review: "VERDICT: FAIL" }]);
  expect(unread?.objections).toEqual(["No reviewer has read this attempt."]);
  expect(read?.objections).toEqual([]);
});

test("a step that changed nothing does not have the commit of the step before it", () => {
  const steps = stepsOf(["passed", {}], ["passed", {}]);
  expect(steps.map(({ commit, isUnchanged }) => [commit, isUnchanged])).toEqual([
    ["one", undefined],
    [undefined, true],
  ]);
});
