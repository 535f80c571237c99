import { expect, test } from "vitest";
import { configSchema } from "../../../../src/model/config.ts";
import { byLines, reportFrom } from "../../../support/facts.ts";

const file = "src/cart.test.ts";
const calls = ["total"];
const waiving = (code) => [{ codes: [code], reason: "it is a placeholder", line: 1 }];

test.each([
  ["an honest test is clear", { calls }, { checked: "clear" }],
  ["a fake is flagged by its most telling code", { assertions: 0 }, { checked: "flagged", code: "zero-over-zero" }],
  ["a leak flags it too", { calls, leaks: ["fake timers"] }, { checked: "flagged", code: "leaked-mock" }],
  [
    "a contact excuses it by name",
    { contacts: ["network"] },
    { checked: "excused", code: "zero-over-zero", excuse: "network", reason: "It used the network." },
  ],
  ["an excuse that no rule needs is not counted", { calls, contacts: ["network"] }, { checked: "clear" }],
  [
    "one rule's excuse does not hide another's finding",
    { contacts: ["read-export"], assertions: 0 },
    { checked: "flagged", code: "no-assertion" },
  ],
  ["a smoke test is excused", { calls: ["checkPrice"], assertions: 0 }, { checked: "excused", excuse: "smoke-test" }],
  [
    "a waiver excuses it, with its reason",
    { waivers: waiving("zero-over-zero") },
    { checked: "excused", reason: "It has a waiver: it is a placeholder" },
  ],
  [
    "a test that was not instrumented is not checked",
    { calls, contacts: null, assertions: null },
    { checked: "not-checked", reason: expect.stringContaining("instrumented") },
  ],
  [
    "an outcome alone is not checked",
    { touches: null, contacts: null, assertions: null },
    { checked: "not-checked", reason: expect.stringContaining("outcome") },
  ],
])("%s", (_, sketch, standing) => {
  expect(reportFrom({ tests: [{ file, ...sketch }] }).tests).toMatchObject([standing]);
});

test("a rule that the config turns off leaves its tests excused, not clear", () => {
  const rules = configSchema.parse({ findings: { "zero-over-zero": "off" } });
  const { tests, findings } = reportFrom({ tests: [{ file }] }, { rules });
  expect(findings).toEqual([]);
  expect(tests).toMatchObject([{ checked: "excused", excuse: "turned-off" }]);
});

test("a test that is sound in one project is excused in the other, and a fake in both is flagged in both", () => {
  const tests = [
    { file, name: "a", project: "dom", calls },
    { file, name: "b", project: "dom" },
    { file, name: "a", project: "node" },
    { file, name: "b", project: "node" },
  ];
  const report = reportFrom({ tests });
  expect(report.tests.map(({ checked, excuse }) => excuse ?? checked)).toEqual([
    "clear",
    "flagged",
    "other-project",
    "flagged",
  ]);
  expect(report.findings).toHaveLength(1);
});

test("the four standings add up to the passes, and only fakes are said to prove nothing", () => {
  const tests = [
    { calls },
    {},
    { calls, leaks: ["a spy"] },
    { contacts: ["types"] },
    { contacts: null },
    { outcome: "failed" },
    { outcome: "skipped" },
  ];
  const { totals } = reportFrom({ tests: tests.map((each) => ({ file, ...each })) });
  expect(totals).toMatchObject({
    tests: { passed: 5 },
    checked: { flagged: 2, clear: 1, excused: 1, "not-checked": 1 },
    fake: 1,
  });
});

test("another tool's lines leave a passing test not checked", () => {
  const { tests } = reportFrom({ origin: "input", tests: [byLines(file, [11], { outcome: "passed" })] });
  expect(tests).toMatchObject([{ checked: "not-checked", reason: expect.stringContaining("Another tool") }]);
});
