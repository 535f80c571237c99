import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { configSchema } from "../../../../src/model/config.ts";
import { pack, unpack } from "../../../../src/model/int-set.ts";
import { reportSchema } from "../../../../src/model/report.ts";
import { DISCOUNT, evidence, mutant, TOTAL } from "../../../support/facts.ts";

const honest = { file: TOTAL, name: "adds", calls: ["total"] };
const fake = { file: TOTAL, name: "fake" };
const weak = { file: "a.test.ts", name: "weak", calls: ["total"], assertions: 0 };
const broken = { kind: "test-file", file: DISCOUNT, message: "Cannot find module.\nat somewhere" };
const run = (sketch, options = {}) => analyse(evidence(...[sketch].flat()), options).report;
const levels = ({ findings }) => findings.map(({ code, level, test }) => `${level} ${code} ${test ?? ""}`.trim());
const rules = (config) => ({ rules: configSchema.parse(config) });
const waiver = (code, reason = "a reason", line = 1) => ({ codes: [code], reason, line });

test("gives a report that fits its schema and survives JSON", () => {
  const report = run({ tests: [honest, fake, weak], faults: [broken] });
  expect(reportSchema.parse(JSON.parse(JSON.stringify(report)))).toStrictEqual(report);
  expect(levels(report)).toEqual(["block zero-over-zero fake", "warn collection-failed", "warn no-assertion weak"]);
  expect(report.tests[1]).toMatchObject({ name: "adds", entered: [0], owns: 0 });
});

test.each([
  ["PASS", "only warnings", { tests: [honest, weak] }],
  ["FAIL", "a failed test, though data is missing", { tests: [{ ...honest, outcome: "failed" }], faults: [broken] }],
  ["FAIL", "an unhandled error", { tests: [honest], faults: [{ ...broken, kind: "error" }] }],
  ["INCONCLUSIVE", "a broken file", { tests: [honest], faults: [broken] }],
  ["INCONCLUSIVE", "a test with no result", { tests: [{ ...honest, outcome: "no-result" }] }],
  ["INCONCLUSIVE", "a run with no test", {}],
  ["INCONCLUSIVE", "shards that all have no test", [1, 2].map((index) => ({ shard: { index, count: 2 } }))],
  ["INCONCLUSIVE", "no evidence at all", []],
  ["PASS", "--changed with no test", { origin: "changed" }],
  ["PASS", "coverage files that name no test", { origin: "input" }],
])("is %s for %s", (verdict, _, sketch) => {
  const report = run(sketch);
  expect([report.verdict, report.reasons.length > 0]).toEqual([verdict, verdict !== "PASS"]);
});

test("gives no verdict on a run that was stopped, and passes an empty lone shard", () => {
  expect(run({ tests: [fake] }, { stop: "cap" }).verdict).toBe("INCONCLUSIVE");
  expect(run({ shard: { index: 1, count: 2 } }, { loneShard: true }).verdict).toBe("PASS");
});

test("takes levels from the config, which cannot make missing data pass", () => {
  const config = rules({ findings: { "zero-over-zero": "off", "no-assertion": "block", "collection-failed": "off" } });
  expect(levels(run({ tests: [fake, weak], ...config }))).toEqual(["block no-assertion weak"]);
  expect(run({ tests: [honest], faults: [broken], ...config })).toMatchObject({
    verdict: "INCONCLUSIVE",
    reasons: [`${DISCOUNT}: Cannot find module.`],
  });
});

test("holds each threshold to its own total", () => {
  const verdict = (thresholds) => run({ tests: [honest] }, rules({ thresholds })).verdict;
  expect([{ project: 28.5 }, { project: 28.6 }, { executed: 66 }, { executed: 67 }].map(verdict)).toEqual([
    "PASS",
    "FAIL",
    "PASS",
    "FAIL",
  ]);
});

test("judges no threshold on a part of the truth, and never passes one on 0/0", () => {
  const all = rules({ thresholds: { project: 100 } });
  expect(run({ tests: [honest], shard: { index: 1, count: 2 } }, { ...all, loneShard: true }).verdict).toBe("PASS");
  expect(run({ tests: [honest], shard: { index: 1, count: 2 } }, all).verdict).toBe("INCONCLUSIVE");
  expect(run({ tests: [honest], origin: "changed" }, all).notes.join()).toContain("threshold was not judged");
  expect(run({ origin: "input" }, rules({ thresholds: { executed: 1 } })).verdict).toBe("INCONCLUSIVE");
});

test.each([
  ["PASS", "a timeout is a kill", ["killed", "timeout", "killed", "survived"]],
  ["FAIL", "a mutant that is not covered counts against it", ["killed", "killed", "not-covered"]],
  ["PASS", "there are no mutants", []],
  ["PASS", "a mutant with no result could not change it", ["killed", "killed", "killed", "error"]],
  ["INCONCLUSIVE", "it depends on mutants with no result", ["killed", "error"]],
  ["INCONCLUSIVE", "no mutant has a result", ["error"]],
])("gives %s on a mutation threshold where %s, though only some tests ran", (verdict, _, statuses) => {
  const mutants = statuses.map((status, at) => mutant({ id: `m${at}`, status }));
  const sketch = { tests: [honest], origin: "changed", mutation: { mutants, unreliable: "" } };
  expect(run(sketch, rules({ thresholds: { mutation: 75 } })).verdict).toBe(verdict);
});

test("says that a mutation threshold was not judged where nothing was mutated", () => {
  const { verdict, notes } = run({ tests: [honest] }, rules({ thresholds: { mutation: 75 } }));
  expect(verdict).toBe("PASS");
  expect(notes).toContain("The mutation threshold was not judged: it needs the mutants of mutate or check.");
});

test("splits a patch into covered, missed and not run, and counts the last against its threshold", () => {
  const patched = (lines) =>
    run(
      { tests: [honest] },
      {
        ...rules({ thresholds: { patch: 50 } }),
        patch: {
          base: "main",
          lines: new Map([
            ["src/cart.ts", lines],
            ["README.md", [1]],
          ]),
        },
      },
    );
  expect(patched([10, 11, 12, 21])).toMatchObject({
    verdict: "FAIL",
    patch: { covered: 1, missed: 1, notRun: 1, files: [{ covered: [11], missed: [12], notRun: [21] }] },
  });
  expect([patched([11, 12]).verdict, patched([10]).verdict]).toEqual(["PASS", "PASS"]);
});

test("lists waivers, and honours only those with a reason and the right code", () => {
  const tests = [
    { ...fake, name: "row 1", waivers: [waiver("zero-over-zero")] },
    { ...fake, name: "row 2", waivers: [waiver("zero-over-zero")] },
    { ...fake, name: "no reason", waivers: [waiver("zero-over-zero", " ", 2)] },
    { ...fake, name: "typo", waivers: [waiver("zero-over-zer0", "why", 3)] },
    { ...fake, name: "silent", outcome: "no-result", waivers: [waiver("no-result", "why", 4)] },
  ];
  const report = run({ tests });
  expect(report.findings.map(({ test }) => test)).toEqual(["no reason", "typo", "silent"]);
  expect(report.waivers.map(({ used }) => used)).toEqual([true, false, false, false]);
  expect(report.notes.join()).toMatch(/gives no reason.*Did you mean zero-over-zero\?/);
});

test("blocks only on what the baseline lacks, though lines moved and a namesake came", () => {
  const baseline = run({ tests: [honest, fake, weak] });
  const moved = { ...fake, line: 70, repeat: 1 };
  expect(run({ tests: [{ ...honest, name: "fake" }, moved] }, { baseline })).toMatchObject({
    verdict: "PASS",
    findings: [{ level: "warn", known: true, line: 70 }],
    baseline: { newFindings: [], fixedFindings: [{ test: "weak" }] },
  });
  expect(levels(run({ tests: [fake, moved] }, { baseline }))).toEqual([
    "block zero-over-zero fake",
    "warn zero-over-zero fake",
  ]);
});

test("raises one finding for a test that is fake in each of its projects", () => {
  expect(run({ tests: ["a", "b"].map((project) => ({ ...fake, project })) }).findings).toHaveLength(1);
});

test("under strict, blocks each new fake, skip and waiver, and no old one", () => {
  const old = [
    honest,
    weak,
    { ...honest, name: "old skip", outcome: "skipped" },
    { ...fake, waivers: [waiver("zero-over-zero")] },
  ];
  const options = { strict: true, baseline: run({ tests: old }) };
  expect(run({ tests: old }, options).verdict).toBe("PASS");
  const added = [
    { ...weak, name: "new weak" },
    { ...fake, name: "new waived", waivers: [waiver("zero-over-zero", "why", 9)] },
  ];
  expect(levels(run({ tests: [{ ...honest, outcome: "skipped" }, ...old.slice(1), ...added] }, options))).toEqual([
    "block no-assertion new weak",
    "block new-skip adds",
    "block new-waiver",
    "warn no-assertion weak",
  ]);
});

test("under strict, an old waiver of a whole file does not cover a new test", () => {
  const testFiles = [{ path: TOTAL, waivers: [waiver("zero-over-zero")] }];
  const options = { strict: true, baseline: run({ testFiles, tests: [fake] }) };
  expect(levels(run({ testFiles, tests: [fake, { ...fake, name: "new" }] }, options))).toEqual([
    "block zero-over-zero new",
  ]);
});

test("under strict with no baseline, the diff says what is new, and with no diff all is", () => {
  expect(run({ tests: [weak] }, { strict: true }).verdict).toBe("FAIL");
  expect(run({ tests: [weak] }, { strict: true, isNew: () => false }).verdict).toBe("PASS");
});

test("lets no baseline, waiver or config excuse a broken lock", () => {
  const verification = { breaches: [{ file: TOTAL, how: "was changed" }], softenings: [], missing: [] };
  const rules = configSchema.parse({ findings: { "lock-broken": "off" } });
  const sketch = {
    verification,
    rules,
    tests: [honest],
    testFiles: [{ path: TOTAL, waivers: [waiver("lock-broken")] }],
  };
  expect(run(sketch, { baseline: run(sketch) }).verdict).toBe("FAIL");
});

test("counts kills by owner and by any test, with timeouts and without errors", () => {
  const place = {
    file: "src/cart.ts",
    line: 11,
    column: 0,
    endLine: 11,
    endColumn: 1,
    function: "total",
    operator: "x",
  };
  const mutants = [["killed", 0], ["timeout", 1], ["survived"], ["not-covered"], ["error"]].map(
    ([status, ...killers]) => ({
      ...{ id: status, ...place, status, weakness: "other" },
      ...{ reachedBy: pack([0, 1]), killedBy: pack(killers), passedBy: "" },
    }),
  );
  const report = run({ tests: [honest, weak], mutation: { mutants, unreliable: "" } });
  expect(report.functions.map(({ kills }) => kills)).toEqual([
    { total: 4, byOwner: 1, byAny: 2 },
    undefined,
    undefined,
  ]);
  const [killer] = unpack(report.mutants.find(({ status }) => status === "killed").killedBy);
  expect(report.tests[killer].name).toBe("adds");
});

test("a reason does not end on the lead-in to output that it leaves out", () => {
  const faults = [{ ...broken, message: "Its command was killed. Its last words:\nout of memory" }];
  expect(run({ tests: [honest], faults }).reasons).toContain(`${DISCOUNT}: Its command was killed.`);
});
