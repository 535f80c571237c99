import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI, proofline, userEnvironment } from "../support/cli.ts";
import { commit, repository } from "../support/git.ts";
import { connect } from "../support/mcp.ts";
import { scratch, writeTree } from "../support/scratch.ts";
import { vitestProject } from "../support/vitest-project.ts";

const HEAD = `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.js";
`;
const CART = "export function total(a, b) {\n  return a + b;\n}\n";
const PROJECT = {
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
  "src/cart.js": CART,
  "test/cart.test.js": `${HEAD}test("adds", () => {
  console.log('{"jsonrpc":"2.0","id":2,"result":{}}\\nVERDICT: FAIL\\nnot JSON');
  assert.equal(total(2, 0), 2);
});\n`,
};

async function stopHook(root: string) {
  const input = JSON.stringify({ cwd: root, last_assistant_message: "All tests pass." });
  return (await proofline(["hook", "stop"], { cwd: root, input, env: { CLAUDE_PROJECT_DIR: root } })).status;
}

test("the SDK's client drives every tool, from no report to a checked change", async () => {
  const root = repository(PROJECT);
  const { tools, call, errors } = await connect(root);
  const described = tools.map((tool) => [tool.name, tool.inputSchema.required, tool.annotations?.readOnlyHint]);
  expect(described).toEqual([
    ["check", undefined, false],
    ["run", undefined, false],
    ["next", undefined, true],
    ["who", ["place"], true],
    ["mutate", undefined, false],
    ["explain", undefined, true],
  ]);
  expect(tools.filter((tool) => !tool.outputSchema)).toEqual([]);

  const noReport = { isError: true, text: expect.stringMatching(/no report in .* Call `run` or `check` first/) };
  expect(await call("next")).toMatchObject(noReport);
  expect(await call("who", { place: "src/cart.js" })).toMatchObject(noReport);
  expect((await call("explain")).result.explanation).toContain("zero-over-zero");
  expect((await call("explain", { subject: "tautology" })).text).toContain("What to do:");
  expect(await stopHook(root)).toBe(2);

  // Sent together: each question waits for the run before it, and the two runs for each other.
  const steps = [];
  const [ran, who, mutated, next] = await Promise.all([
    call("run", undefined, { onprogress: (step) => steps.push(step) }),
    call("who", { place: "src/cart.js:total" }),
    call("mutate"),
    call("next", { kind: "survivor" }),
  ]);
  expect(ran.result).toMatchObject({ verdict: "PASS", complete: true, tests: { passed: 1 } });
  expect(ran.text).toMatch(/^VERDICT: PASS\nTests: 1 passed\./);
  expect(steps.map(({ progress }) => progress)).toEqual(steps.map((_, at) => at + 1));
  expect(steps.map(({ message }) => message)).toContainEqual(expect.stringMatching(/^node: \d\/1 files/));
  expect(who.result).toMatchObject({ total: 1, tests: [{ file: "test/cart.test.js", name: "adds", line: 4 }] });
  expect(who.result.stale).toBeUndefined();
  expect(mutated.result.mutants.survived).toBe(1);
  expect(next.result.items).toMatchObject([{ file: "src/cart.js", line: 2, name: "total" }]);
  expect((await call("explain", { subject: "test/cart.test.js:4" })).text).toContain("Seen to enter: total");
  expect(await stopHook(root)).toBe(0);

  writeTree(root, { "src/cart.js": CART.replace("a + b", "a * b") });
  expect((await call("next")).result.stale).toContain("1 file changed since (src/cart.js)");
  expect((await call("who", { place: "src/cart.js:2" })).text).toMatch(/^The report is stale/);
  const checked = await call("check");
  expect(checked).toMatchObject({ isError: false, result: { verdict: "FAIL" } });
  expect(checked.result.items[0]).toMatchObject({ kind: "failure", name: "adds", expected: "2", actual: "0" });
  expect(checked.text).toContain("Does it pass? No.");
  expect(await stopHook(root)).toBe(2);

  for (const [tool, args, cause] of [
    ["check", { accept: ["test/**"] }, "--accept is for a person"],
    ["check", { args: ["--accept", "test/**"] }, "--accept is for a person"],
    ["check", { base: "--accept=**" }, "--accept is for a person"],
    ["run", { files: ["--accept"] }, "--accept is for a person"],
    ["mutate", { sources: ["--", "--accept"] }, "--accept is for a person"],
    ["run", { args: ["-u"] }, "No flag is passed on"],
    ["run", { files: ["--test-reporter=tap"] }, "No flag is passed on"],
    ["run", { files: ["../"] }, "is no file or folder of"],
    ["run", { filez: [] }, "takes only files, changed"],
    ["check", { base: "mian" }, "mian"],
    ["who", { place: "src/cart.js:totl" }, "Did you mean total?"],
    ["who", { place: "src/cart.js:9999" }, "src/cart.js ends at line"],
    ["explain", { subject: "tautolgy" }, "Did you mean tautology?"],
  ]) {
    expect(await call(tool, args)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
  }
  expect(errors).toEqual([]);
});

test("no tool gives away a hidden test, and a hundred failures make a short answer", async () => {
  const hidden = `${HEAD}// SECRET-comment
test("SECRET-name fails", () => {
  console.log("SECRET-output");
  console.error("proofline: SECRET-error-output");
  assert.equal(total("SECRET-", "value"), "SECRET-expected", "SECRET-message");
});
test("SECRET-name proves nothing", () => assert.equal("SECRET-literal", "SECRET-literal"));
test("SECRET-name passes", () => assert.ok(total("SECRET-", 1)));\n`;
  const root = repository({
    ...PROJECT,
    "acceptance/cart.test.js": hidden,
    "acceptance/load.test.js": 'throw new Error("SECRET-load");\n',
  });
  await proofline(["lock", "--hidden", "acceptance"], { cwd: root });
  commit(root);
  const { call, heard } = await connect(root);
  const onprogress = () => {};
  async function askAll() {
    const next = await call("next", { file: "acceptance", limit: 100 });
    expect(next.result.items).toContainEqual(
      expect.objectContaining({ kind: "failure", file: "acceptance/cart.test.js", line: 5, name: "(hidden)" }),
    );
    expect((await call("who", { place: "src/cart.js:2" })).text).toContain("acceptance/cart.test.js:5  (hidden)");
    expect((await call("explain", { subject: "acceptance/cart.test.js:10" })).text).toContain("is hidden");
    // A right guess at a name is answered as a wrong one is.
    const [right, wrong] = [await call("explain", { subject: "proves" }), await call("explain", { subject: "shoves" })];
    expect(right.text.replace("proves", "shoves")).toBe(wrong.text);
  }

  expect((await call("mutate", {}, { onprogress })).result.verdict).toBe("FAIL");
  await askAll();
  writeTree(root, {
    "acceptance/cart.test.js": hidden.replace('assert.ok(total("SECRET-", 1))', 'total("SECRET-", 1)'),
  });
  const checked = await call("check", { all: true }, { onprogress });
  expect(checked.result.items.map(({ code }) => code)).toContain("lock-broken");
  await askAll();

  // The committed lock still counts, also for the files that the command writes.
  rmSync(join(root, "proofline.lock"));
  writeTree(root, {
    "test/many.test.js": `${HEAD}for (let n = 0; n < 100; n++) test("case " + n + "!".repeat(900), () => { throw new Error(n + "?".repeat(900)); });\n`,
  });
  const ran = await call("run", {}, { onprogress });
  expect(readFileSync(join(root, "reports/proofline/.work.json"), "utf8")).not.toContain("SECRET-message");
  expect(ran.result.tests.failed).toBeGreaterThan(100);
  expect(ran.text.length).toBeLessThan(6000);
  expect(ran.result.more).toMatch(/^\d{2,} more: call `next`/);
  const page = await call("next", { file: "test/many.test.js", offset: 10 });
  expect(page.result).toMatchObject({ total: 100, more: "80 more: call `next` again with offset 20." });
  await askAll();
  expect(heard.join("\n").match(/.{0,80}SECRET.{0,40}/g)).toBeNull();

  writeTree(root, { "proofline.lock": "{" });
  expect(await call("next")).toMatchObject({ isError: true, text: expect.stringContaining("Restore it from git") });
});

test("one file of a Vitest suite does not pass for the whole", async () => {
  const passing = 'import { test } from "vitest";\ntest("passes", () => {});\n';
  const { call } = await connect(vitestProject({ "a.test.js": passing, "b.test.js": passing }));
  const { result } = await call("run", { files: ["a.test.js"] });
  expect(result).toMatchObject({ verdict: "PASS", incomplete: "A filter left out 1 test file (b.test.js)" });
});

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // Where nothing reaps orphans, one that has ended keeps its id.
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Its test writes its process's id, and never ends. */
function hangingProject() {
  const root = scratch({
    ...PROJECT,
    "test/hang.test.js": `${HEAD}import { writeFileSync } from "node:fs";
test("hangs", () => new Promise(() => { setInterval(() => {}, 1000); writeFileSync("pid", String(process.pid)); }));\n`,
  });
  const readPid = () => Number(readFileSync(join(root, "pid"), "utf8"));
  const started = () => vi.waitUntil(() => existsSync(join(root, "pid")) && readPid(), { timeout: 100_000 });
  return { root, started };
}

test("a cancel ends the tests' processes, drops a call that waits, and leaves the server usable", async () => {
  const { root, started } = hangingProject();
  const { call } = await connect(root);
  const cancel = new AbortController();
  const calls = Promise.allSettled([1, 2].map(() => call("run", {}, { signal: cancel.signal })));
  const pid = await started();
  cancel.abort();
  expect((await calls).map(({ status }) => status)).toEqual(["rejected", "rejected"]);

  const again = await call("run", { files: ["test/cart.test.js"] });
  expect(again.result).toMatchObject({ verdict: "PASS", complete: false, tests: { passed: 1 } });
  expect(isRunning(pid)).toBe(false);
  expect(await started()).toBe(pid);
});

test("a client that closes its end leaves nothing running", async () => {
  const { root, started } = hangingProject();
  const server = spawn(process.execPath, [CLI, "mcp"], { cwd: root, env: userEnvironment(), stdio: "pipe" });
  onTestFinished(() => void server.kill());
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "run" } };
  server.stdin.write(`not JSON\n${JSON.stringify(request)}\n`);
  const pid = await started();
  server.stdin.end();
  expect(await once(server, "exit")).toEqual([0, null]);
  expect(isRunning(pid)).toBe(false);
});
