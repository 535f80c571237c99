import { expect, test } from "vitest";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { decodeEvidence, encodeEvidence } from "../../../../../src/formats/evidence-file.ts";
import { withoutSource } from "../../../../../src/formats/without-source.ts";
import { skippedAtBase, unchangedIn, withObserved } from "../../../../../src/guard/change/record.ts";
import { rulesSchema } from "../../../../../src/model/config.ts";
import { evidence } from "../../../../support/facts.ts";

const file = "src/cart.test.ts";
const lenient = rulesSchema.parse({ findings: { "test-softened": "off" } });
const run = evidence({
  rules: lenient,
  tests: [
    { file, name: "old fake" },
    { file, name: "new fake" },
  ],
});
const softenings = [{ file, test: "gone", what: "The test was removed", before: "toBe(3)", after: "(nothing)" }];

function stored(observed) {
  const verification = { breaches: [], softenings: [], missing: [], ...observed };
  const all = withObserved(run, { verification, rules: rulesSchema.parse({}), notes: ["Checked out afresh."] });
  return decodeEvidence(encodeEvidence(all), "evidence.json.gz");
}

test("keeps the base's rules above those of the run and of the reader's config", () => {
  const { report } = analyse(stored({ softenings }), { rules: lenient });
  expect(report.findings).toContainEqual(expect.objectContaining({ code: "test-softened", test: "gone" }));
  expect(report.notes).toContain("Checked out afresh.");
});

test("keeps --strict, and which tests were new", () => {
  const unchanged = unchangedIn(run, (_, line) => line === 2);
  const { findings } = analyse(stored({ strict: true, unchanged })).report;
  expect(findings.map(({ level, test }) => `${level} ${test}`)).toEqual(["block new fake", "warn old fake"]);
});

test("takes no skip for new that the base had, unless another row of its table is newly skipped", () => {
  const tests = (outcome) => [
    { file, name: "old", line: 1, outcome: "skipped" },
    { file, name: "new", line: 2, outcome },
    { file, name: "old row", line: 3, outcome: "skipped" },
    { file, name: "new row", line: 3, outcome },
  ];
  const now = evidence({ tests: tests("skipped") });
  const skips = skippedAtBase(now.parts[0], evidence({ tests: tests("passed") }).parts[0]);
  const verification = { breaches: [], softenings: [], missing: [], strict: true, unchanged: [], skippedAtBase: skips };
  const { findings } = analyse(withObserved(now, { verification, rules: lenient, notes: [] })).report;
  const accused = findings.filter(({ code }) => code === "new-skip").map(({ test }) => test);
  expect(accused).toEqual(expect.arrayContaining(["new", "new row"]));
  expect(accused).not.toContain("old");
});

test.each([{ missing: ["npm ci failed."] }, { stop: "stall" }])("keeps %o from passing", (observed) => {
  expect(analyse(stored({})).report.verdict).toBe("PASS");
  expect(analyse(stored(observed)).report.verdict).toBe("INCONCLUSIVE");
});

test("quotes no assertion once the source is left out", () => {
  expect(JSON.stringify(stored({ softenings }))).toContain("toBe(3)");
  expect(JSON.stringify(withoutSource(stored({ softenings })))).not.toContain("toBe(3)");
});
