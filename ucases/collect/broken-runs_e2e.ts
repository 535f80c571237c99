import { beforeAll, describe, expect, test } from "vitest";
import type { Report } from "../../src/model/report.ts";
import { proofline, reportOf } from "../support/cli.ts";
import { asking, partIn, vitestProject } from "../support/vitest-project.ts";

const NAMES = ["fine", "garbled", "lost", "killed", "skipped", "zLast"];
const owner = (name: string, body: string) => ({
  [`ucases/src/work/${name}_unit.ts`]: `import { expect, test } from "vitest";\nimport { ${name} } from "../../../src/work";\n${body}`,
});
const CRASHES = {
  "src/work.ts": NAMES.map((name) => `export function ${name}() {\n  return 1;\n}`).join("\n"),
  ...owner("fine", 'test("fine", () => expect(fine()).toBe(1));'),
  ...owner("garbled", 'test("garbled", () => {'),
  ...owner("lost", 'import "./nowhere";\ntest("lost", () => expect(lost()).toBe(1));'),
  ...owner(
    "killed",
    'import { fine } from "../../../src/work";\ntest("before", () => expect(fine()).toBe(1));\ntest("dies", () => { process.kill(process.pid, "SIGKILL"); });\ntest("after", () => expect(killed()).toBe(1));',
  ),
  ...owner(
    "skipped",
    'test.skip("skip", () => expect(skipped()).toBe(1));\ntest.todo("todo");\ntest("self", ({ skip }) => skip());',
  ),
  ...owner("zLast", 'test("last", () => expect(zLast()).toBe(1));'),
};

describe.each(["vitest@3", "vitest@4"])("broken owner files on %s", (version) => {
  let finished: Awaited<ReturnType<typeof reportOf>>;
  beforeAll(async () => {
    finished = await reportOf(vitestProject(CRASHES, [version]), ["run", "--", "--maxWorkers=2"]);
  });

  test("leave their functions collection-failed, and the others as they are", () => {
    const states = NAMES.map(asking(finished.report).state);
    expect(states).toEqual([
      "measured",
      "collection-failed",
      "collection-failed",
      "collection-failed",
      "not-run",
      "measured",
    ]);
  });

  test("keep the results from before a crash, and give none after it", () => {
    const { test: named } = asking(finished.report);
    expect(["before", "dies", "after", "last", "self"].map((name) => named(name).outcome)).toEqual([
      "passed",
      "no-result",
      "no-result",
      "passed",
      "skipped",
    ]);
  });

  test("are named with their causes, accuse nobody, and make the run inconclusive", () => {
    const { report, status, stdout } = finished;
    const told = report.findings
      .filter((each) => each.code === "collection-failed")
      .map((each) => `${each.file} ${each.message}`);
    expect(told).toEqual([
      expect.stringContaining("garbled_unit"),
      expect.stringMatching(/killed_unit.*died during "dies"/),
      expect.stringMatching(/lost_unit.*nowhere/),
    ]);
    expect(report.findings.filter((each) => each.level === "block")).toEqual([]);
    expect([status, stdout.trimEnd().split("\n").at(-1)]).toEqual([3, "VERDICT: INCONCLUSIVE"]);
  });
});

describe("tests that time out", () => {
  let report: Report;
  beforeAll(async () => {
    const root = vitestProject({
      "vitest.config.ts": "export default { test: { testTimeout: 400 } };",
      "src/hang.ts": `import { connect, createServer } from "node:net";
export function spin() {
  while (true) try { Math.random(); } catch {}
}
export function never() {
  return new Promise(() => {});
}
export function sleep() {
  return new Promise((done) => setTimeout(done, 60_000));
}
export function listen() {
  const server = createServer().listen(0, "127.0.0.1", () => connect(server.address().port, "127.0.0.1"));
  return new Promise(() => {});
}
export function one() {
  return 1;
}`,
      "test/hang.test.ts": `import { expect, test } from "vitest";
import { listen, never, one, sleep, spin } from "../src/hang";
test("spin", () => spin());
test("own loop", () => { while (one()) {} });
test("never", () => never());
test("sleep", () => sleep());
test("listen", () => listen());
test("unlimited", { timeout: 0 }, () => { for (const end = Date.now() + 2200; Date.now() < end; ) one(); });
test("after", { timeout: 60_000 }, () => expect(one()).toBe(1));`,
      "test/stuck.test.ts":
        'import { test } from "vitest";\ntest("stuck", () => { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); });',
    });
    ({ report } = await reportOf(root, ["run", "--", "--maxWorkers=2"]));
  });

  test.each([
    ["spin", "busy-loop", 3],
    ["own loop", "busy-loop", 16],
    ["never", "never-settles", 6],
    ["sleep", "pending-timer", 9],
    ["listen", "open-socket", 12],
  ])("%s fails as %s at line %i", (name, kind, line) => {
    expect(asking(report).test(name)).toMatchObject({
      outcome: "failed",
      timeout: { kind, at: { file: "src/hang.ts", line } },
    });
  });

  test("leave alone a busy test that has no timeout", () => {
    expect(asking(report).test("unlimited").outcome).toBe("passed");
  });

  test("do not hang the run, even outside instrumented code", () => {
    const { test: named } = asking(report);
    expect([named("after").outcome, named("stuck").outcome, report.verdict]).toEqual(["passed", "failed", "FAIL"]);
  });
});

test("a hook that throws and an unhandled rejection fail the run, and an unparsable source is not 0%", async () => {
  const root = vitestProject({
    "src/a.ts": "export const a = () => 1;",
    "src/bad.ts": "export function (",
    "test/a.test.ts": `import { beforeAll, describe, expect, test } from "vitest";
import { a } from "../src/a";
test("floats", async () => { Promise.reject(new Error("adrift")); await new Promise((done) => setTimeout(done, 20)); expect(a()).toBe(1); });
describe("group", () => { beforeAll(() => { throw new Error("no database"); }); test("inner", () => {}); });`,
  });
  const { report, status } = await reportOf(root, ["run"]);
  expect(status).toBe(1);
  expect(report.reasons.join("\n")).toMatch(/adrift[\s\S]*no database|no database[\s\S]*adrift/);
  expect(report.files.find((file) => file.path === "src/bad.ts")?.state).toBe("collection-failed");
});

test("a config that cannot load is inconclusive, with the runner's own words", async () => {
  const root = vitestProject({
    "vitest.config.ts": 'throw new Error("half a config");',
    "src/a.ts": "export const a = () => 1;",
  });
  const { status, stdout } = await reportOf(root, ["run"]);
  expect(status).toBe(3);
  expect(stdout).toContain("half a config");
});

test("a stall ends the run with 125, and keeps the results so far", async () => {
  const root = vitestProject({
    "src/a.ts": "export const a = () => 1;",
    "test/a.test.ts": `import { expect, test } from "vitest";
import { a } from "../src/a";
test("quick", () => expect(a()).toBe(1));
test("slow", { timeout: 0 }, () => new Promise(() => setInterval(() => {}, 1000)));`,
  });
  const { report, status } = await reportOf(root, ["run", "--stall", "8"]);
  expect([status, report.verdict]).toEqual([125, "INCONCLUSIVE"]);
  expect(report.tests.map((each) => each.outcome)).toEqual(["passed", "no-result"]);
  expect(partIn(root).faults[0]?.message).toContain('stopped during "slow"');
});

test("finding no test is inconclusive, but a shard that rightly gets none passes", async () => {
  const root = vitestProject({ "src/a.ts": "export const a = () => 1;" });
  expect((await proofline(["run"], { cwd: root })).status).toBe(3);
  const one = vitestProject({
    "src/a.ts": "export const a = () => 1;",
    "a.test.ts": "throw new Error('not this shard')",
  });
  expect((await proofline(["run", "--shard", "2/2"], { cwd: one })).status).toBe(0);
});
