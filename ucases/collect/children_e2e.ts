// Processes and threads that tests start are measured for those tests, and mutants are switched on in them.
import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import type { Report } from "../../src/model/report.ts";
import { reportOf } from "../support/cli.ts";
import { json } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";
import { asking } from "../support/vitest-project.ts";

const named = (name: string) => `function ${name}(n) {\n  return n + 1;\n}\n`;
const NAMES = ["direct", "inShell", "nested", "served", "threaded", "exiting", "idle"];
const SOURCES = {
  "src/steps.cjs": `${NAMES.map(named).join("")}module.exports = { ${NAMES} };`,
  "src/cli.mjs": `import steps from "./steps.cjs";
console.log(steps[process.argv[2]](1));
if (process.argv[2] === "exiting") process.exit(7);`,
  "src/server.cjs": 'process.on("message", (n) => process.send(String(require("./steps.cjs").served(n))));',
  "src/thread.cjs": `const { parentPort } = require("node:worker_threads");
parentPort.on("message", (n) => parentPort.postMessage(require("./steps.cjs").threaded(n)));`,
};
const TOP = `const assert = require("node:assert");
const { execFileSync, execSync, fork, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const { Worker } = require("node:worker_threads");
const node = (args, options) => execFileSync(process.execPath, args, { encoding: "utf8", ...options });`;
const TESTS = `
test("direct", () => assert.equal(node(["src/cli.mjs", "direct"], { env: {} }), "2\\n"));
test("served", async () => {
  const child = fork("src/server.cjs", { execArgv: [] });
  child.send(1);
  const [answer] = await once(child, "message");
  child.kill("SIGKILL");
  assert.equal([answer, ...(await once(child, "exit"))].join(), "2,,SIGKILL");
});
test("threaded", async () => {
  const thread = new Worker("./src/thread.cjs", { execArgv: [] });
  thread.postMessage(1);
  const [answer] = await once(thread, "message");
  await thread.terminate();
  assert.equal(answer, 2);
});`;
const BESIDES = `
test("inShell", () => assert.equal(String(execSync("node src/cli.mjs inShell | cat")), "2\\n"));
test("nested", () => {
  const line = 'child_process.execFileSync(process.execPath, ["src/cli.mjs", "nested"], { stdio: "inherit" })';
  assert.equal(node(["-e", line]), "2\\n");
});
test("exiting", () => {
  const { status, stdout } = spawnSync(process.execPath, ["src/cli.mjs", "exiting"], { encoding: "utf8" });
  assert.equal(status + stdout, "72\\n");
});
test("sees nothing of ours", () => {
  const shown = "JSON.stringify([process.env, process.execArgv.length, process.argv.length, require.cache])";
  assert.equal(node(["-p", shown], { env: { NODE_OPTIONS: "--no-warnings" } }), '[{"NODE_OPTIONS":"--no-warnings"},2,1,{}]\\n');
  assert.equal(String(execFileSync("/usr/bin/env", { env: {} })), "");
});
test("asks for a version", () => assert.match(String(execSync("node --version && echo done")), /done/));
test("runs a build with no map", () => assert.equal(node(["dist/bare.js"]), "1\\n"));
test("runs a command", () => assert.equal(node(["bin/tool"]), "2\\n"));
test("runs a script", () => assert.equal(String(execSync("sh tool.sh")), "1\\n"));
test("runs a build with a map", () => assert.equal(node(["dist/typed.js"]), "2\\n"));
test("runs TypeScript", () => assert.equal(node(["-r", "ts-node/register/transpile-only", "src/typed.ts"]), "2\\n"));
test("runs it by tsx", () => assert.equal(node([require.resolve("tsx/cli"), "src/typed.ts"]), "2\\n"));
test("keeps a thread's preloads", async () => {
  const thread = new Worker('require("node:worker_threads").parentPort.postMessage(globalThis.preloaded)', { eval: true });
  assert.deepEqual(await once(thread, "message"), [true]);
});
let kept;
const ask = async (name) => {
  kept ??= new Worker("./src/pool.cjs", { execArgv: [] });
  kept.postMessage(name);
  return (await once(kept, "message"))[0];
};
test("starts a pool", async () => assert.equal(await ask("first"), 2));
test("is fake beside the pool", () => assert.equal(1 + 1, Number("2")));
test("uses the pool", async () => {
  assert.equal(await ask("second"), 2);
  await kept.terminate();
});
test("sends a function as text", () => assert.equal(node(["-p", "(" + require("../src/steps.cjs").idle + ")(1)"]), "2\\n"));
test("evaluates a function's text", () => assert.equal(require("node:vm").runInNewContext(\`(\${require("../src/steps.cjs").idle})(1)\`), 2));
test("kills a supervisor", async () => {
  const child = fork("src/supervisor.cjs", { execArgv: [] });
  const [answer] = await once(child, "message");
  child.kill("SIGKILL");
  assert.equal([answer, ...(await once(child, "exit"))].join(), "2,,SIGKILL");
});
test("has a child that kills itself", () => assert.equal(spawnSync(process.execPath, ["-e", "child_process.execSync('kill -9 ' + process.pid)"]).signal, "SIGKILL"));`;

const statusesIn = ({ mutants = [] }: Report, name: string) => {
  const line = 3 * NAMES.indexOf(name) + 2;
  return [
    ...new Set(
      mutants.filter((each) => each.file === "src/steps.cjs" && each.line === line).map(({ status }) => status),
    ),
  ];
};

describe("what a child ran", () => {
  let report: Report;
  beforeAll(async () => {
    const root = scratch(
      {
        ...SOURCES,
        "package.json": json({
          scripts: { test: "node --require ./test/preload.cjs --test test/all.test.js test/stale.test.js" },
        }),
        "tsconfig.json": json({ compilerOptions: { module: "commonjs", sourceMap: true, outDir: "dist" } }),
        "src/typed.ts": "type N = number;\nfunction typed(n: N): N {\n  return n + 1;\n}\nconsole.log(typed(1));\n",
        "src/stale.ts": "console.log(2);\n",
        "src/pool.cjs": `${named("first")}${named("second")}const { parentPort } = require("node:worker_threads");
parentPort.on("message", (name) => parentPort.postMessage({ first, second }[name](1)));`,
        "src/supervisor.cjs": `${named("supervise")}const child = require("node:child_process").fork("src/server.cjs");
child.on("message", () => process.send(supervise(1))).send(1);`,
        "test/stale.test.js": `${TOP}\nrequire("node:test")("runs a stale build", () => assert.equal(node(["dist/stale.js"]), "2\\n"));`,
        "dist/bare.js": "console.log(1);",
        "bin/tool": `#!/usr/bin/env node\n${named("main")}if (process.argv[2])\n  process.exit(2);\nconsole.log(main(1));`,
        "bin/idle": "#!/usr/bin/env node\nconsole.log(1);",
        "tool.sh": "echo 1",
        "test/preload.cjs": "globalThis.preloaded = true;",
        "test/all.test.js": `${TOP}\nconst { test } = require("node:test");${TESTS}${BESIDES}`,
      },
      installed("mocha@12", "tsx@4", "ts-node@10", "typescript@5"),
    );
    const { buildSync } = await import("esbuild");
    buildSync({
      absWorkingDir: root,
      entryPoints: ["src/typed.ts", "src/stale.ts"],
      outdir: "dist",
      sourcemap: true,
      sourcesContent: false,
    });
    writeFileSync(join(root, "src/stale.ts"), "console.log(3);\n");
    for (const name of ["typed", "stale"]) utimesSync(join(root, `dist/${name}.js`), 1, 1);
    ({ report } = await reportOf(root, ["run"]));
  });

  test("every test passes, and none only without Proofline", () => {
    expect(report.totals.tests).toMatchObject({ passed: 23, failed: 0 });
    expect(report.notes.join()).not.toContain("failed only");
  });

  test("counts for the test that started it, however it started and ended", () => {
    const ran = NAMES.filter((name) => name !== "idle");
    const entered = (name: string) =>
      asking(report)
        .entered(name)
        .filter((each) => NAMES.includes(each));
    expect(ran.map(entered)).toEqual(ran.map((name) => [name]));
    expect(report.files.find(({ path }) => path === "src/steps.cjs")?.lines.missed).toEqual([20]);
  });

  test("is mapped to its source from a build, or from a loader's output", () => {
    const names = ["runs a build with a map", "runs TypeScript", "runs it by tsx"];
    expect(names.map(asking(report).entered)).toEqual(names.map(() => ["typed"]));
  });

  test("counts for each test that may have used it while it lived", () => {
    const names = ["starts a pool", "is fake beside the pool", "uses the pool", "sends a function as text"];
    expect(names.map((name) => asking(report).entered(name).includes("second"))).toEqual([true, false, true, false]);
  });

  test("is measured where it is killed with a child of its own, and named where it was cut off", () => {
    expect(asking(report).entered("kills a supervisor")).toEqual(expect.arrayContaining(["supervise", "served"]));
    expect(report.notes.join()).toContain("of test/all.test.js was stopped before");
  });

  test("covers nothing from a build that is older than its source and differs from it", () => {
    const failed = report.findings.filter(({ code }) => code === "collection-failed");
    expect(failed).toMatchObject([{ file: "src/stale.ts", message: expect.stringContaining("dist/stale.js") }]);
    expect(report.files.find(({ path }) => path === "src/stale.ts")?.lines.covered).toEqual([]);
  });

  test("is measured in a command with no extension, and one that no test starts is only named", () => {
    expect(asking(report).entered("runs a command")).toEqual(["main"]);
    const commands = report.files.filter(({ path }) => path.startsWith("bin/"));
    expect(commands).toMatchObject([{ path: "bin/tool", lines: { covered: [3, 5, 7], missed: [6] } }]);
    expect(report.notes.join()).toContain("starts it with Node: bin/idle.");
  });

  test("excuses a test only where it may have been the project's, unseen", () => {
    const thatAre = (standing: string) =>
      report.tests.filter(({ checked }) => checked === standing).map(({ name }) => name);
    expect(thatAre("excused")).toEqual([
      "runs a build with no map",
      "runs a script",
      "sends a function as text",
      "evaluates a function's text",
      "has a child that kills itself",
      "runs a stale build",
    ]);
    expect(thatAre("flagged")).toEqual([
      "sees nothing of ours",
      "asks for a version",
      "keeps a thread's preloads",
      "is fake beside the pool",
    ]);
    expect(report.notes.join()).toContain("Some tests run text as code");
  });
});

test.for([
  ["node --test", 'const { test } = require("node:test");', undefined],
  ["vitest run --globals", "", "vitest@4"],
  ["jest", "", "jest@30"],
  ["mocha --timeout 20000", "const test = it;", "mocha@11"],
] as const)("under `%s`, a mutant is on in a process and in a thread", async ([script, header, runner]) => {
  const root = scratch(
    {
      ...SOURCES,
      "package.json": json({ scripts: { test: script } }),
      "test/all.test.js": `${TOP}\n${header}${TESTS}`,
    },
    runner && installed(runner),
  );
  const { report } = await reportOf(root, [
    "mutate",
    "src/steps.cjs:direct",
    "src/steps.cjs:served",
    "src/steps.cjs:threaded",
    "src/steps.cjs:idle",
  ]);
  const tried = ["direct", "served", "threaded", "idle"].map((name) => statusesIn(report, name));
  expect(tried).toEqual([["killed"], ["killed"], ["killed"], ["not-covered"]]);
});
