// What is node:test's alone. All that it shares with the other runners is in conformance_e2e.ts.
import { beforeAll, describe, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { execute, proofline, reportOf } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { asking, partIn } from "../support/vitest-project.ts";

const home = () => installed("proxyquire@2", "tsx@4");

const COMMONJS = {
  "package.json":
    '{ "scripts": { "test": "npm run lint && npm run unit", "lint": "none", "unit": "MODE=on node --test" } }',
  "src/mail.js": 'exports.send = () => "sent";',
  "src/order.js": `const mail = require("./mail");
let count = 0;
exports.place = () => mail.send(++count);
exports.count = () => count;
exports.soon = (done) => setTimeout(done, 1, true);`,
  "src/outer.mjs": 'import { inner } from "./inner.mjs";\nexport const outer = () => inner();',
  "src/inner.mjs": "export const inner = () => 1;",
  "src/child.js": "process.send([process.execArgv, process.env.PROOFLINE_LAUNCH, typeof globalThis.__proofline]);",
  "test/idioms.test.js": `const assert = require("node:assert");
const { before, test } = require("node:test");
const proxyquire = require("proxyquire");
const order = require("../src/order");
test("parent", async (t) => {
  await t.test("places", (t) => t.assert.equal(order.place(), "sent"));
  await t.test("middle", (t) => t.test("counts", (t) => t.assert.equal(order.count(), 1)));
});
test("asserting parent", async (t) => {
  assert.ok(order.count());
  await t.test("idle child", () => {});
});
test("parent of a skip", (t) => t.test("skips", { skip: true }, () => {}));
test("planned", (t, done) => { t.plan(1); order.soon(() => { t.assert.ok(true); done(); }); });
test("planned by option", { plan: 1 }, (t, done) => { order.soon(() => { t.assert.ok(true); done(); }); });
test("passes the assertion on", async (t) => { t.plan(1); await new Promise(order.soon).then(t.assert.ok); });
test("takes assertions apart", (t) => { const { equal } = t.assert; equal(order.count(), 1); });
test("short of its plan", (t) => { t.plan(2); t.assert.ok(order.count()); });
test("proxied", () => assert.equal(proxyquire("../src/order", { "./mail": { send: () => "held" } }).place(), "held"));
test("loaded afresh", () => {
  delete require.cache[require.resolve("../src/order")];
  assert.equal(require("../src/order").count(), 0);
});
test("requires a module", () => assert.equal(require("../src/outer.mjs").outer(), 1));
test("calls only a mock", (t) => { t.mock.method(order, "count", () => 5); assert.equal(order.count(), 5); });
test("to do", { todo: true }, () => assert.fail("not yet"));
test("skips itself", (t) => t.skip());
test("falsy", () => { assert.ok(order.count() === 99); });
test("forks", async () => {
  const child = require("node:child_process").fork(require.resolve("../src/child"));
  const [[flags, launch, probe]] = await require("node:events").once(child, "message");
  assert.deepEqual([flags.filter((flag) => /require|collect/.test(flag)), launch, probe], [[], null, "undefined"]);
  assert.equal(process.env.MODE, "on");
});`,
  "test/set-up.test.js": `const assert = require("node:assert");
const { before, test } = require("node:test");
before(async () => { await new Promise((done) => setTimeout(done, 10)); require("../src/mail").send(); });
test("first after a slow before", () => assert.ok(process.pid));
test("second after a slow before", () => assert.ok(process.pid));`,
  "test/[id] (1).test.js": 'require("node:assert").equal(require("../src/mail").send(), "sent");',
  "test/support.js": "exports.sample = 1;",
};

describe("a CommonJS suite", () => {
  let root: string;
  let ran: Awaited<ReturnType<typeof reportOf>>;
  let ask: ReturnType<typeof asking>;
  beforeAll(async () => {
    root = scratch(COMMONJS, home());
    ran = await reportOf(root, ["run"]);
    ask = asking(ran.report);
  });

  test("has the counts of plain node --test", async () => {
    const { stdout } = await execute(process.execPath, ["--test", "--test-reporter=tap"], {
      cwd: root,
      env: { MODE: "on" },
    });
    const count = (word: string) => Number(new RegExp(`^# ${word} (\\d+)$`, "m").exec(stdout)?.[1]);
    const plain = {
      passed: count("pass"),
      failed: count("fail"),
      skipped: count("skipped") + count("todo"),
      "no-result": 0,
    };
    expect(ran.report.totals.tests).toEqual(plain);
    expect(ran.report.tests.filter((each) => each.outcome === "failed").map((each) => each.name)).toEqual([
      "short of its plan",
      "falsy",
    ]);
  });

  test("a parent is credited with what its subtests do, and they are not with each other's", () => {
    expect(ask.entered("parent")).toEqual(["send", "place", "count"]);
    expect(ask.test("parent").assertions).toBe(2);
    expect(ask.entered("parent > middle > counts")).toEqual(["count"]);
  });

  test("only the fakes are accused", () => {
    expect(ran.report.findings.map(({ test, code }) => `${test}: ${code}`).sort()).toEqual([
      "asserting parent > idle child: no-assertion",
      "asserting parent: weak-assertion",
      "calls only a mock: zero-over-zero",
      "first after a slow before: weak-assertion",
      "second after a slow before: weak-assertion",
    ]);
  });

  test("modules that are proxied or loaded afresh are still measured", () => {
    expect([ask.entered("proxied"), ask.entered("loaded afresh")]).toEqual([["place"], ["count"]]);
  });

  test("what a required ES module imports is measured too", () => {
    expect(ask.entered("requires a module")).toEqual(["inner", "outer"]);
  });

  test("the file's slow before hook counts for each of its tests", () => {
    expect(["first", "second"].map((nth) => ask.entered(`${nth} after a slow before`))).toEqual([["send"], ["send"]]);
  });

  test("a file with no tests is one test, as Node counts it", () => {
    expect(ask.test("test/[id] (1).test.js")).toMatchObject({ outcome: "passed", assertions: 1 });
    expect(ask.test("test/support.js")).toMatchObject({ outcome: "passed", assertions: null });
  });

  test("a failed assert.ok quotes the code as it is written", () => {
    expect(partIn(root).tests.find((each) => each.name === "falsy")?.error?.message).toContain(
      "assert.ok(order.count() === 99)",
    );
  });

  test("a missing file and a shard of Node's own are refused", async () => {
    const missing = await proofline(["run", "--", "test/nope.js"], { cwd: root });
    const sharded = await proofline(["run", "--", "--test-shard", "1/2"], { cwd: root });
    expect([missing.status, sharded.status]).toEqual([2, 2]);
    expect(missing.stderr).toContain("test/nope.js does not exist");
  });
});

describe("TypeScript", () => {
  const files = (manifest: object) => ({
    "package.json": JSON.stringify(manifest),
    "src/area.ts":
      "interface Box {\n  side: number;\n}\nexport function area({ side }: Box): number {\n  if (side < 0) {\n    return 0;\n  }\n  return side * side;\n}",
    "ucases/src/area/area_unit.ts": `import assert from "node:assert"; import { test } from "node:test"; import { area } from "../../../src/area.ts";
test("squares", (): void => assert.equal(area({ side: 3 }), 9));`,
  });
  async function linesUnder(manifest: object) {
    const { report } = await reportOf(scratch(files(manifest), home()), ["run"]);
    return [report.verdict, report.tests[0]?.assertions, report.files[0]?.lines];
  }
  const MEASURED = ["PASS", 1, { covered: [5, 8], missed: [6] }];

  test("is measured on its own lines through a loader for ES modules", async () => {
    expect(await linesUnder({ type: "module", scripts: { test: "node --import tsx --test" } })).toEqual(MEASURED);
  });

  test("is measured on its own lines through a loader for CommonJS", async () => {
    expect(await linesUnder({ scripts: { test: "tsx --test 'test/**/*.test.ts'" } })).toEqual(MEASURED);
  });

  test.runIf(Reflect.get(process.features, "typescript"))(
    "is measured where Node strips the types itself",
    async () => {
      expect(await linesUnder({ type: "module", scripts: { test: "node --test" } })).toEqual(MEASURED);
    },
  );
});

test("what fails outside any test fails the run", async () => {
  const start = 'const { after, before, describe, test } = require("node:test");';
  const root = scratch({
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "test/after.test.js": `${start} test("a", () => {}); after(() => { throw new Error("in after"); });`,
    "test/exit.test.js": `${start} test("b", () => {}); process.on("exit", () => { process.exitCode = 4; });`,
    "test/late.test.js": `${start} test("c", () => { setTimeout(() => { throw new Error("too late"); }, 200); });`,
    "test/suite.test.js": `${start} describe("s", () => { before(() => { throw new Error("in before"); }); test("d", () => {}); });`,
  });
  const { report } = await reportOf(root, ["run"]);
  expect(report.verdict).toBe("FAIL");
  expect(asking(report).test("s > d").outcome).toBe("no-result");
  const errors = partIn(root).faults.filter((each) => each.kind === "error");
  const causes = ["in after", "exit code 4", "in before"];
  expect(errors.map((each) => each.message)).toEqual(
    expect.arrayContaining(causes.map((each) => expect.stringContaining(each))),
  );
  // On a slow machine the timer fires while its test is still being reported, and fails that instead.
  expect(JSON.stringify(partIn(root).faults) + JSON.stringify(partIn(root).tests)).toContain("too late");
});
