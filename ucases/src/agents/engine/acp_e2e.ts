// `agent write --acp`, with a real open-source agent and with scripted ones that go wrong.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, proofline, userEnvironment } from "../../../support/cli.ts";
import { ACP_AGENT, eventsIn, stillRunning } from "../../../support/engine.ts";
import { git, repository } from "../../../support/git.ts";
import { piCommand, scriptedModel } from "../../../support/model-server.ts";
import { scratch } from "../../../support/scratch.ts";

const OWNER = "ucases/src/sum/sum_unit.js";
const SOURCE = "export function sum(a, b) {\n  return a + b;\n}\n";
const CASES = "2 and 3 give 5";
const testOf = (name: string, up: string, claim: string) => `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${name} } from "${up}/src/${name}.js";
test("${name} gives its result", () => assert.equal(${claim}));
`;
const HONEST = testOf("sum", "../../..", "sum(2, 3), 5");

const project = () =>
  repository({
    "package.json": '{ "type": "module", "scripts": { "test": "node --test ucases/src/*/*_unit.js" } }',
    "src/sum.js": SOURCE,
    "src/twice.js": "export const twice = (a) => a * 2;\n",
    "ucases/src/twice/twice_unit.js": testOf("twice", "../../..", "twice(4), 8"),
    "node_modules/lent/index.js": "",
  });
const argumentsFor = (acp: string) => ["agent", "write", "src/sum.js:sum", "--acp", acp];

test("pi writes a test that gets in, with a new context for each task, and its tool calls are logged", async () => {
  const root = project();
  const model = await scriptedModel([
    { tool: "read", input: { path: "src/sum.js" } },
    { say: CASES },
    { tool: "write", input: { path: OWNER, content: HONEST } },
    { say: "The test is written." },
  ]);
  const { status, stdout, stderr } = await proofline([...argumentsFor(piCommand(model.url)), "--rounds", "1"], {
    cwd: root,
  });
  expect(status, stdout + stderr).toBe(0);
  expect(readFileSync(join(root, OWNER), "utf8")).toBe(HONEST);

  const roles = model.requests.map((messages) => messages.slice(1).map(({ role }) => role));
  expect(roles).toEqual([["user"], ["user", "assistant", "tool"], ["user"], ["user", "assistant", "tool"]]);
  expect(JSON.stringify(model.requests[2])).toContain(CASES);
  expect(eventsIn(root).filter(({ status }) => status === "completed")).toMatchObject([
    { type: "tool", kind: "read", output: SOURCE },
    { type: "tool", kind: "edit" },
  ]);
});

test("agents that crash, write outside and hang get nothing in, and a killed run resumes where it was", async () => {
  const root = project();
  const notes = scratch();
  const pids = join(notes, "pids");
  const writeHonest = { write: { path: OWNER, content: HONEST } };
  const scripts = [
    [{ say: CASES }],
    [writeHonest, { say: "All tests pass." }, { crash: 1 }],
    [
      { write: { path: join(root, OWNER), content: HONEST } },
      { write: { path: "node_modules/lent/index.js", content: "x" } },
    ],
    [writeHonest, { leave: pids }, { hang: 1 }],
    [writeHonest, { shell: "echo x > node_modules/lent/index.js" }],
  ];
  const folder = scratch(Object.fromEntries(scripts.map((script, at) => [`${at + 1}.json`, JSON.stringify(script)])));
  // Each start of the agent takes the next script.
  const args = argumentsFor(`echo >> ${notes}/calls; ${ACP_AGENT} ${folder}/$(($(wc -l < ${notes}/calls))).json`);
  const env = { TMPDIR: scratch() };

  const killed = spawn(process.execPath, [CLI, ...args], { cwd: root, env: userEnvironment(env), stdio: "ignore" });
  onTestFinished(() => void killed.kill());
  await expect.poll(() => existsSync(pids) && stillRunning(pids).length, { timeout: 200_000 }).toBe(2);
  killed.kill("SIGKILL");
  await once(killed, "exit");
  const left = () => [...stillRunning(pids), ...readdirSync(env.TMPDIR).filter((name) => name.startsWith("proofline"))];
  await expect.poll(left, { timeout: 60_000 }).toEqual([]);

  const { status, stdout, stderr } = await proofline(args, { cwd: root, env });
  expect(stderr).toContain("Resuming");
  expect(stdout).toMatch(/outside the workspace changed.*node_modules\/lent\/index\.js.*VERDICT: FAIL\n$/s);
  expect([status, git(root, "status", "--short"), left()]).toEqual([1, "", []]);

  const events = eventsIn(root);
  const of = (wanted: string) => events.filter(({ type }) => type === wanted);
  expect(of("prompt").map(({ key }) => String(key).split("/").at(-1))).toEqual(["cases", "1", "2", "3", "3"]);
  expect(of("answer")[1]).toMatchObject({ failure: "it ended with exit 1: out of memory", changes: [] });
  expect(of("file").filter(({ allowed }) => !allowed)).toHaveLength(2);
});
