import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { processTree } from "../../src/system/process-tree.ts";
import { CLI, reportOf, userEnvironment } from "../support/cli.ts";
import { outcomesOf, stateOf } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";

const PACKAGE = { "package.json": '{ "scripts": { "test": "node --test" } }' };
const PATIENCE = { timeout: 120_000 };

test.skipIf(process.platform === "win32")("after kill -9, the tests end too and their folder is cleared", async () => {
  const root = scratch({
    ...PACKAGE,
    "a.test.js": `require("node:test")("spins", () => {
      process.on("SIGTERM", () => {});
      require("node:fs").writeFileSync("pids", JSON.stringify([process.pid, process.ppid]));
      return new Promise((resolve) => setTimeout(resolve, 250_000));
    });`,
  });
  const TMPDIR = scratch();
  const child = spawn(process.execPath, [CLI, "run"], { cwd: root, env: userEnvironment({ TMPDIR }), stdio: "ignore" });
  await expect
    .poll(() => existsSync(join(root, "pids")) && readFileSync(join(root, "pids"), "utf8"), PATIENCE)
    .toBeTruthy();
  const living = () => JSON.parse(readFileSync(join(root, "pids"), "utf8")).flatMap((pid: number) => processTree(pid));
  const folders = () => readdirSync(TMPDIR).filter((name) => name.startsWith("proofline-"));
  expect(living()).not.toEqual([]);
  expect(folders()).toHaveLength(1);

  child.kill("SIGKILL");
  await expect.poll(living, PATIENCE).toEqual([]);
  await expect.poll(folders, PATIENCE).toEqual([]);
});

test("files too deep to parse still run and are named, and one just within the limit is measured", async () => {
  const sum = (count: number) => `1${" + 1".repeat(count)}`;
  const head = 'const test = require("node:test");\nconst { equal } = require("node:assert");\n';
  const root = scratch({
    ...PACKAGE,
    "src/deep.js": `exports.deep = () => ${sum(100_000)};`,
    "src/near.js": `exports.near = (a) => a + ${sum(980)};\nexports.pick = (a) => { ${"if (a) { a++; } else ".repeat(500)} return 2; };`,
    "src/chain.js": `exports.chain = (a) => { ${"if (a) { a++; } else ".repeat(950)} return 2; };`,
    "chain.test.js": `${head}test("chain", (a) => { ${"if (!a) { a++; } else ".repeat(950)} equal(require("./src/chain.js").chain(0), 2); });`,
    "deep.test.js": `${head}test("deep", () => equal(require("./src/deep.js").deep(), ${sum(100_000)}));`,
    "near.test.js": `${head}const { near, pick } = require("./src/near.js");\ntest("near", () => equal(near(pick(0)), ${sum(980)} + 2));`,
  });
  const { report } = await reportOf(root, ["run"]);
  expect(outcomesOf(report)).toEqual({ chain: "passed", deep: "passed", near: "passed" });
  expect([stateOf(report, "near"), stateOf(report, "pick")]).toEqual(["measured", "measured"]);
  expect(report.reasons).toContainEqual(expect.stringMatching(/^src\/deep\.js.*too deeply/));
  expect(JSON.stringify([report.notes, report.findings])).toMatch(/deep\.test\.js/);
});
