// What is Deno's alone. All that it shares with the other runners is in conformance_e2e.ts.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { CLI, execute, reportOf, userEnvironment } from "../support/cli.ts";
import { denoEnvironment, denoProgram, STD_FILES, STD_IMPORTS } from "../support/deno-project.ts";
import { scratch } from "../support/scratch.ts";
import { asking, partIn } from "../support/vitest-project.ts";

const AREA = `export enum Unit { Metre = 1 }
export function area(side: number): number {
  return side * side * Unit.Metre;
}
export function edge(side: number): number {
  return side * 4;
}`;
const CONFIG = {
  imports: { ...STD_IMPORTS, "@/": "./src/" },
  compilerOptions: { jsx: "react", jsxFactory: "h" },
  exclude: [".deno", "old"],
  test: { permissions: { read: ["./data"] } },
};
const PROJECT = {
  ...STD_FILES,
  "deno.jsonc": `// With comments.\n${JSON.stringify(CONFIG)}`,
  "data/note.txt": "note",
  "old/gone_test.ts": 'Deno.test("excluded", () => {});',
  "deps.ts": 'export { assertEquals as same } from "@std/assert";\nexport * from "@std/expect";',
  "src/area.ts": AREA,
  "src/view.jsx": "const h = (tag) => tag;\nexport const View = () => <b />;",
  "area_test.ts": `import { describe, it } from "@std/testing/bdd";
import { area, edge } from "@/area.ts";
import { View } from "@/view.jsx";
import { expect, same } from "./deps.ts";
const tried = (action: () => unknown) => { try { action(); return "allowed"; } catch (error) { return (error as Error).name; } };
Deno.test("steps", async (t) => {
  await t.step("area", () => same(area(2), 4));
  await t.step({ name: "edge", fn: () => expect(edge(1)).toEqual(4) });
  await t.step({ name: "ignored", ignore: true, fn() {} });
});
Deno.test("unnamed", async (t) => { await t.step("", () => same(edge(1), 4)); });
Deno.test(function named() { same(View(), "b"); });
Deno.test.each([[1, 4], [2, 8]])("edge of %d, case %#", (side, sum) => same(edge(side), sum));
Deno.test("only through deps", () => same(1 + 1, 2));
describe("all ignored", () => { it.skip("one", () => {}); });
Deno.test("keeps its permissions", () => {
  const actions = [() => Deno.readTextFileSync("data/note.txt"), () => Deno.readTextFileSync("deps.ts"), () => Deno.writeTextFileSync("x", ""), () => Deno.env.get("HOME")];
  same([area(1), ...actions.map(tried)], [1, "allowed", "NotCapable", "NotCapable", "NotCapable"]);
});
Deno.test({ name: "is clean with no permissions", permissions: "none", sanitizeOps: true, sanitizeResources: true, fn() {
  for (let turn = 0; turn < 200_000; turn++) area(turn);
  same(area(3), 9);
} });
Deno.test("leaks a file", { sanitizeResources: true }, () => { Deno.openSync("data/note.txt"); });
let tries = 0;
Deno.test("passes on a retry", { retry: 1 }, () => same(area(++tries), 4));`,
  "hooks_test.ts": `import { area, edge } from "@/area.ts";
import { same } from "./deps.ts";
let [once, each] = [0, 0];
Deno.test.beforeAll(() => { once = area(2); });
Deno.test.beforeEach(() => { each = edge(1); });
Deno.test("after hooks", () => same(once, each));`,
  "uncaught_test.ts": `Deno.test("throws aside", () => new Promise((done) => { setTimeout(() => { throw new Error("aside"); }); setTimeout(done, 2000); }));
Deno.test("cancelled", () => {});`,
};

const run = (root: string, ...args: string[]) => reportOf(root, ["run", ...args], { env: denoEnvironment(root) });

describe("a Deno suite", () => {
  let root: string;
  let ran: Awaited<ReturnType<typeof run>>;
  let ask: ReturnType<typeof asking>;
  const evidenceOf = (name: string) => partIn(root).tests.find((each) => each.name === name);
  beforeAll(async () => {
    root = scratch(PROJECT, installed("deno"));
    ran = await run(root, "--trace", "steps > area");
    ask = asking(ran.report);
  });

  test("a test is credited with its steps, through the import map", () => {
    expect(["steps", "steps > area", "steps > edge"].map(ask.entered)).toEqual([["area", "edge"], ["area"], ["edge"]]);
    expect(ask.test("steps").assertions).toBe(2);
    expect(ask.test("steps > ignored").outcome).toBe("skipped");
  });

  test("a traced step has its calls, though Deno's stack frames are not Node's", () => {
    expect(evidenceOf("steps > area").trace).toMatchObject({
      calls: [{ caller: "test" }],
      callees: [{ name: "area" }],
    });
  });

  test("every form of Deno.test is followed, with its hooks and the project's JSX options", () => {
    expect(ask.entered("named")).toEqual(["h", "View"]);
    expect(ask.entered("edge of 2, case 1")).toEqual(["edge"]);
    expect(ask.entered("after hooks")).toEqual(["area", "edge"]);
    expect(evidenceOf("passes on a retry")).toMatchObject({ outcome: "passed", flaky: true });
  });

  test("permissions and sanitizers stay in force, and the probe trips neither", () => {
    const failed = ran.report.tests.filter((each) => each.outcome === "failed").map((each) => each.name);
    expect(failed).toEqual(["leaks a file", "throws aside"]);
    expect(evidenceOf("leaks a file")?.error?.message).toContain("Leaks detected");
  });

  test("an uncaught error, which plain Deno fails the file for too, is not taken for our fault", () => {
    expect(ask.test("cancelled").outcome).toBe("no-result");
    expect(ran.report.notes.join()).not.toContain("Proofline's fault");
  });

  test("a step whose name is empty is a test", () => {
    expect(ask.entered("unnamed > ")).toEqual(["edge"]);
  });

  test("assertions are seen through deps.ts, and only the fake is accused", () => {
    expect(
      ran.report.findings
        .filter((each) => each.test)
        .map(({ test, code }) => `${test}: ${code}`)
        .sort(),
    ).toEqual(["cancelled: no-result", "only through deps: tautology", "only through deps: zero-over-zero"]);
  });

  test("excluded files do not run, and nothing in the project is written", () => {
    expect(ran.report.tests.map((each) => each.name)).not.toContain("excluded");
    const given = new Set(Object.keys(PROJECT).map((path) => path.split("/")[0]));
    expect(
      readdirSync(root)
        .filter((name) => !given.has(name))
        .sort(),
    ).toEqual([".deno", "reports"]);
    expect(readFileSync(join(root, "src/area.ts"), "utf8")).toBe(AREA);
  });

  test("a filter skips the other tests, and a denial of all writing holds", async () => {
    const { report } = await run(root, "--", "-P", "--deny-write", "--filter", "keeps its", "area_test.ts");
    expect(report.verdict).toBe("PASS");
    expect(report.tests.filter((each) => each.outcome !== "skipped").map((each) => each.name)).toEqual([
      "keeps its permissions",
    ]);
  });
});

test("a type error stops the run, as it does for plain deno test", async () => {
  const files = { "deno.json": "{}", "a_test.ts": 'const n: number = "one";\nDeno.test("a", () => {});' };
  const { status, report } = await run(scratch(files, installed("deno")));
  expect([status, report.tests]).toEqual([3, []]);
  expect(report.findings[0]?.message).toContain("not assignable to type 'number'");
});

describe("the command under Deno, with no Node on the PATH", () => {
  let root: string;
  let env: Record<string, string>;
  const underDeno = (...args: string[]) =>
    execute(denoProgram(), ["run", "-A", "--no-lock", CLI, ...args], { cwd: root, env });
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  beforeAll(async () => {
    root = scratch({
      "deno.json": '{ "exclude": [".deno"] }',
      "src/area.ts": AREA,
      "ucases/src/area/area_unit.ts": `import { area } from "../../../src/area.ts";
Deno.test("squares", () => { if (area(3) !== 9) throw new Error("wrong"); });`,
    });
    env = {
      ...denoEnvironment(root),
      PATH: join(root, "nothing"),
      PROOFLINE_ADMIN_TOKEN: "an-admin-token-for-this-test",
    };
    const { stdout, stderr } = await underDeno("run");
    if (!stdout.endsWith("VERDICT: PASS\n")) throw new Error(stdout + stderr);
  });

  test("run, merge and report agree", async () => {
    const fromRun = JSON.parse(read("reports/proofline/report.json"));
    expect(asking(fromRun).entered("squares")).toEqual(["area"]);
    await underDeno("merge", "reports/proofline/evidence.json.gz", "--to", "lcov", "--output", "all.info");
    expect((await underDeno("report", "all.info", "--out", "reports/again")).status).toBe(0);
    expect(JSON.parse(read("reports/again/report.json")).files[0].lines).toEqual(fromRun.files[0].lines);
  });

  test("a runner that needs Node is refused with the reason", async () => {
    const { status, stderr } = await underDeno("run", "--runner", "node");
    expect([status, stderr]).toEqual([2, expect.stringContaining("there is none on the PATH")]);
  });

  test("serve stores an upload and reports on it", async () => {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address() as { port: number };
    await once(probe.close(), "close");
    const args = ["run", "-A", "--no-lock", CLI, "serve", "--port", String(port), "--data", join(root, "reports/data")];
    const server = spawn(denoProgram(), args, { cwd: root, env: userEnvironment(env), stdio: "ignore" });
    onTestFinished(() => void server.kill("SIGKILL"));
    const base = `http://127.0.0.1:${port}`;
    await vi.waitFor(async () => expect((await fetch(`${base}/healthz`)).status).toBe(200), {
      timeout: 120_000,
      interval: 200,
    });

    const commit = `${base}/api/v1/projects/shop/commits/${"a".repeat(40)}`;
    const headers = { authorization: `Bearer ${env.PROOFLINE_ADMIN_TOKEN}` };
    const body = readFileSync(join(root, "reports/proofline/evidence.json.gz"));
    expect((await fetch(`${commit}/uploads`, { method: "POST", headers, body })).ok).toBe(true);
    expect(await (await fetch(commit, { headers })).json()).toMatchObject({
      verdict: "PASS",
      totals: { tests: { passed: 1 } },
    });
  });
});
