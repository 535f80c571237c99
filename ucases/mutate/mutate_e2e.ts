import { spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { unpack } from "../../src/model/int-set.ts";
import type { Report } from "../../src/model/report.ts";
import { CLI, proofline, reportOf, userEnvironment } from "../support/cli.ts";
import { git, repository } from "../support/git.ts";
import { scratch, writeTree } from "../support/scratch.ts";

const statusOf = ({ mutants = [] }: Report, original: string, replacement: string) =>
  mutants.find((each) => each.original === original && each.replacement === replacement)?.status;
const statuses = ({ mutants = [] }: Report) => Object.fromEntries(mutants.map(({ id, status }) => [id, status]));

describe("under Vitest", () => {
  const HEAD = 'import { expect, test } from "vitest"; import * as shop from "~/shop.ts";\n';
  const FILES = {
    "package.json": '{"type":"module"}',
    "vitest.config.js": `export default { resolve: { alias: { "~": new URL("src", import.meta.url).pathname } },
      test: { globalSetup: "./test/setup.js" } };`,
    "test/setup.js": `import { appendFileSync } from "node:fs";
      export default () => { appendFileSync(process.env.LOG, "up "); return () => appendFileSync(process.env.LOG, "down "); };`,
    "src/shop.ts": `export const SIZES = ["s", "m"];
export const shipping = (amount: number): number => (amount >= 100 ? 0 : 5);
export function label(name?: string): string { return name ?? "none"; }
const trail: string[] = [];
export function audit(event: string): void { trail.push(event); }
export function check(code: string): void {
  if (code.length !== 3) throw new TypeError();
}
export function broken(n: number): number { return n * 2; }
export function moody(n: number): number { return n * 3; }
`,
    "ucases/src/shop/shipping_unit.ts": `${HEAD}test("is free for much", () => expect(shop.shipping(500)).toBe(0));`,
    "ucases/src/shop/audit_unit.ts": `${HEAD}test("records", () => { const all = ["a"]; all.forEach(shop.audit); expect(all).toHaveLength(1); });`,
    "test/other.test.ts": `${HEAD}test("costs five for little", () => expect(shop.shipping(1)).toMatchSnapshot());
      test("labels", () => expect(shop.label("a")).toMatchInlineSnapshot(\`"a"\`));
      test("accepts a code", () => expect(() => shop.check("EUR")).not.toThrow());
      test.each(shop.SIZES)("knows size %s", (size) => expect(size).toHaveLength(1));`,
    "test/__snapshots__/other.test.ts.snap":
      "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`costs five for little 1`] = `5`;\n",
    "test/bad.test.ts": `${HEAD}import { appendFileSync, readFileSync } from "node:fs";
      test("is red", () => expect(shop.broken(2)).toBe(5));
      test("fails every other time", () => {
        appendFileSync(process.env.LOG + ".turns", "x");
        expect(shop.moody(readFileSync(process.env.LOG + ".turns").length % 2)).toBe(3);
      });`,
  };
  let root: string;
  let log: string;
  let run: Awaited<ReturnType<typeof reportOf>>;
  beforeAll(async () => {
    root = repository(FILES, installed("vitest@4"));
    log = join(scratch(), "log");
    run = await reportOf(root, ["mutate"], { env: { LOG: log } });
  });

  test("no file of the project changes, and its global setup is torn down each time", () => {
    expect(git(root, "status", "--porcelain")).toBe("");
    // For the suite, for the plain run of the file with a red test, and for all the mutants.
    expect(run.stderr).toContain("again without Proofline");
    expect(readFileSync(log, "utf8")).toBe("up down ".repeat(3));
  });

  test("kills are counted by the owner and by any test", () => {
    expect(run.report.functions.find(({ name }) => name === "shipping")?.kills).toEqual({
      total: 8,
      byOwner: 4,
      byAny: 6,
    });
  });

  test("a red or flaky test is named and kills nothing, and the red one fails the run", () => {
    expect([statusOf(run.report, "n * 2", "n / 2"), statusOf(run.report, "n * 3", "n / 3")]).toEqual([
      "not-covered",
      "not-covered",
    ]);
    expect(run.report.notes.join()).toMatch(/killing nothing: "is red" in test\/bad.test.ts, "fails every other time"/);
    expect([run.status, run.stdout.trimEnd().split("\n").at(-1)]).toEqual([1, "VERDICT: FAIL"]);
  });

  test("a mutant that renames a test of a table is killed by it", () => {
    expect(statusOf(run.report, '"s"', '""')).toBe("killed");
  });

  test("only the test that no mutant fails is pseudo-tested", () => {
    expect(run.report.findings.filter(({ code }) => code === "pseudo-tested").map((each) => each.test)).toEqual([
      "records",
    ]);
  });

  test("survivors are grouped by weakness, with their tests and advice", () => {
    const fallback = run.report.mutants?.find(({ operator }) => operator === "fallback");
    expect(fallback).toMatchObject({ status: "survived", weakness: "fallback" });
    expect(unpack(fallback?.reachedBy ?? "").map((index) => run.report.tests[index]?.name)).toEqual(["labels"]);
    for (const title of [
      "An untested default or fallback",
      "Boundary equality",
      "State never read back",
      "Illegal input",
    ]) {
      expect(run.stdout).toContain(title);
    }
    expect(run.stdout).toContain(`- name ?? "none"\n    + name\n    Ran it: "labels"\n    ${fallback?.advice}`);
  });

  test("mutation.json is valid against the schema of mutation-testing-elements", () => {
    const require = createRequire(join(installed("mutation-testing-report-schema@3", "ajv@8"), "package.json"));
    const schema = require("mutation-testing-report-schema/mutation-testing-report-schema.json");
    const validate = new (require("ajv"))({ strict: false, validateFormats: false }).compile(schema);
    const elements = JSON.parse(readFileSync(join(root, "reports/proofline/mutation.json"), "utf8"));
    validate(elements);
    expect(validate.errors).toBeNull();
    const { source, mutants } = elements.files["src/shop.ts"];
    const { start, end } = mutants.find(
      ({ mutatorName }: { mutatorName: string }) => mutatorName === "fallback",
    ).location;
    expect(source.split("\n")[start.line - 1].slice(start.column - 1, end.column - 1)).toBe('name ?? "none"');
  });
});

// These need no particular runner, and node:test starts the fastest.
describe("from run to run", () => {
  const testOf = (
    name: string,
    check: string,
  ) => `const { test } = require("node:test"), assert = require("node:assert");
    const fs = require("node:fs"), m = require("../src/sums.js");
    test("${name}", async () => { fs.appendFileSync(process.env.LOG, "${name} "); ${check} });`;
  const SUMS = "exports.add = (a, b) => a + b;\nexports.half = (a) => a / 2;\n";
  const FILES = {
    "package.json": '{"scripts":{"test":"node --test"}}',
    "src/sums.js": SUMS,
    "test/add.test.js": testOf("adds", "assert.equal(m.add(1, 2), 3)"),
    "test/half.test.js": testOf("halves", "assert.ok(m.half(1) < 1)"),
  };

  async function mutateIn(root: string, ...args: string[]) {
    const LOG = join(scratch({ log: "" }), "log");
    const run = await reportOf(root, ["mutate", ...args], { env: { LOG } });
    const count = (name: string) => readFileSync(LOG, "utf8").split(name).length - 1;
    return { ...run, adds: count("adds"), halves: count("halves") };
  }

  let root: string;
  let whole: Report;
  beforeAll(async () => {
    root = repository(FILES);
    whole = (await mutateIn(root)).report;
  });

  test("shards split the mutants, and merge to the whole", async () => {
    const shards = [];
    for (const index of [1, 2]) {
      await proofline(["mutate", "--shard", `${index}/2`, "--out", `reports/${index}`], {
        cwd: root,
        env: { LOG: join(scratch(), "log") },
      });
      shards.push(JSON.parse(readFileSync(join(root, `reports/${index}/report.json`), "utf8")).mutants.length);
    }
    const { report } = await reportOf(root, ["report", "reports/1/evidence.json.gz", "reports/2/evidence.json.gz"]);
    expect([shards, report.verdict, report.tests.length]).toEqual([[3, 2], "PASS", 2]);
    expect(statuses(report)).toEqual(statuses(whole));
  });

  test("after an edit, only the changed function's tests run again, and --base lists only its mutants", async () => {
    writeTree(root, { "src/sums.js": SUMS.replace("a / 2", "a / 4") });
    const edited = await mutateIn(root);
    expect([edited.adds, edited.halves > 1, edited.report.mutants?.length]).toEqual([1, true, 5]);
    expect(edited.stdout).toContain("Reused the results of 2 mutants");

    const { report, halves } = await mutateIn(root, "--base", "HEAD");
    expect([report.mutants?.map((each) => each.function), halves]).toEqual([["half", "half", "half"], 1]);
  });

  test("a test that grew stronger is not judged by its old results", async () => {
    writeTree(root, { "src/sums.js": SUMS, "test/half.test.js": testOf("halves", "assert.equal(m.half(1), 0.5)") });
    expect([statusOf(whole, "2", "3"), statusOf((await mutateIn(root)).report, "2", "3")]).toEqual([
      "survived",
      "killed",
    ]);
  });

  test("a run that is stopped says so, leaves the files alone, and resumes", async () => {
    // It hangs under one mutant, for as long as the gate is there.
    const gate =
      "if (m.half(1) > 1 && fs.existsSync(process.env.LOG + '.gate')) { fs.writeFileSync(process.env.LOG + '.in', ''); await new Promise((done) => setTimeout(done, 1e6)); }";
    const root = repository({ ...FILES, "test/half.test.js": testOf("halves", `${gate} assert.ok(m.half(1) < 1)`) });
    const LOG = join(scratch(), "log");
    writeFileSync(`${LOG}.gate`, "");
    const child = spawn(process.execPath, [CLI, "mutate", "--workers", "1"], {
      cwd: root,
      env: userEnvironment({ LOG }),
      stdio: "ignore",
    });
    const exited = new Promise((resolve) => child.on("exit", resolve));
    await vi.waitUntil(() => existsSync(`${LOG}.in`), { timeout: 200_000 });
    child.kill("SIGTERM");
    expect(await exited).toBe(143);
    const stopped: Report = JSON.parse(readFileSync(join(root, "reports/proofline/report.json"), "utf8"));
    expect([stopped.verdict, statusOf(stopped, "a / 2", "a * 2")]).toEqual(["INCONCLUSIVE", "error"]);
    expect(git(root, "status", "--porcelain")).toBe("");

    const resumed = await mutateIn(root);
    expect(resumed.stdout).toMatch(/Reused the results of [1-4] mutant/);
    expect(statuses(resumed.report)).toEqual(statuses(whole));
  });

  test("a source that does not exist, or a stale list of targets, is refused before any test runs", async () => {
    writeTree(root, { "reports/targets.json": '{"targets":[{"file":"src/sums.js","name":"gone"}]}' });
    const path = await proofline(["mutate", "src/no.js"], { cwd: root });
    const stale = await proofline(["mutate", "--targets", "reports/targets.json"], { cwd: root });
    expect([path.status, stale.status]).toEqual([2, 2]);
    expect(path.stderr + stale.stderr).toMatch(
      /src\/no.js matches no source file.*the source lacks: src\/sums.js#gone/s,
    );
  });
});

test("targets, mutate and compare go together", async () => {
  const grade = `exports.grade = function (n) {\n${[1, 2, 3].map((at) => `  if (n < ${at}0) {\n    return "${at}";\n  }\n\n`).join("")}  return "top";\n};\nexports.small = () => 1;\n`;
  const tests = (...scores: number[]) =>
    `require("node:test")("grades", () => { ${scores.map((at) => `require("node:assert").equal(require("../src/grade.js").grade(${at}0 - 1), "${at}");`).join("")} });`;
  const root = scratch({ "package.json": '{"scripts":{"test":"node --test"}}', "src/grade.js": grade });
  const picked = await proofline(["targets", "--output", "targets.json"], { cwd: root });
  expect(picked.stdout).toMatch(/1 target.*src\/grade.js:1 grade +15 +3 .*1 under 15 lines: small/s);

  for (const [side, text] of [
    ["a", tests(1)],
    ["b", tests(1, 2, 3)],
  ] as const) {
    writeTree(root, { "test/grade.test.js": text });
    for (const out of [`${side}1`, `${side}2`])
      await proofline(["mutate", "--targets", "targets.json", "--out", out], { cwd: root });
    const report = JSON.parse(readFileSync(join(root, `${side}1/report.json`), "utf8"));
    writeTree(root, { [`${side}3.json`]: JSON.stringify({ ...report, notes: ["Stands for a third run."] }) });
  }
  const compare = async (...args: string[]) => (await proofline(["compare", ...args], { cwd: root })).stdout;
  expect(await compare("a1", "a2", "a3.json", "--with", "b1", "b2", "b3.json")).toMatch(
    /Kill rate: B leads by [\d.]+ points, which is worth acting on/,
  );
  expect(await compare("a1", "a2", "--with", "b1", "b2", "b3.json")).toContain("Cannot tell");
  expect((await proofline(["compare", "a1", "a1/report.json", "--with", "b1"], { cwd: root })).stderr).toContain(
    "given twice",
  );
});
