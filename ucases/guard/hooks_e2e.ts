import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { setUpAgents } from "../../src/agents/setup/set-up.ts";
import { lockFiles } from "../../src/guard/lock/lock.ts";
import { execute, proofline } from "../support/cli.ts";
import { commit, git, repository } from "../support/git.ts";
import { scratch, writeTree } from "../support/scratch.ts";

test("the commands that init writes block with exit 2, and the deny rules follow the lock", async () => {
  const cwd = scratch({ "package.json": "{}", "oracle/a.test.js": "", "src/a.js": "" });
  const settings = () => JSON.parse(readFileSync(join(cwd, ".claude/settings.json"), "utf8"));
  await proofline(["init", "--claude"], { cwd });
  await proofline(["lock", "--hidden", "oracle/**"], { cwd });
  const { hooks, permissions } = settings();
  expect(permissions.deny).toContain("Read(/oracle/**)");

  const fire = (event: string, input: object) =>
    execute("sh", ["-c", hooks[event][0].hooks[0].command], {
      cwd,
      env: { CLAUDE_PROJECT_DIR: cwd },
      input: JSON.stringify({ cwd, hook_event_name: event, ...input }),
    });
  const read = (path: string) => fire("PreToolUse", { tool_name: "Read", tool_input: { file_path: join(cwd, path) } });
  expect(await read("oracle/a.test.js")).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("is hidden"),
  });
  expect(await read("src/a.js")).toEqual({ status: 0, stdout: "", stderr: "" });
  expect((await fire("Stop", { last_assistant_message: "The tests pass." })).status).toBe(2);

  await proofline(["lock", "--remove", "oracle"], { cwd });
  expect(settings().permissions.deny).toEqual(["Edit(/proofline.lock)"]);
});

test.each(["", "{", "[]", '{"tool_name":"Edit"}'])(
  "pre-tool exits 2 on the input %j, with the reason",
  async (input) => {
    const { status, stderr } = await proofline(["hook", "pre-tool"], { cwd: scratch(), input });
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^proofline hook pre-tool: cannot check this input: .+\n$/),
    ]);
  },
);

test("stop reports input that it cannot read, without keeping the agent in a loop", async () => {
  const cwd = scratch();
  expect((await proofline(["hook", "stop", "--root", cwd], { cwd, input: "{" })).status).toBe(1);
});

test("in a fresh clone every agent's hook keeps the lock and allows the install, and a crash blocks", async () => {
  const origin = repository({ "package.json": "{}", "spec/a.test.js": "" });
  lockFiles(origin, ["spec"], false);
  setUpAgents(origin, ["claude", "codex", "cursor", "gemini", "copilot"]);
  commit(origin, {});
  const cwd = scratch();
  git(cwd, "clone", origin, ".");
  const hooks = (path: string) => JSON.parse(readFileSync(join(cwd, path), "utf8")).hooks;
  const failOpen = [
    hooks(".claude/settings.json").PreToolUse,
    hooks(".codex/hooks.json").PreToolUse,
    hooks(".gemini/settings.json").BeforeTool,
  ].map(([group]) => group.hooks[0].command);
  const all = [
    ...failOpen,
    hooks(".cursor/hooks.json").preToolUse[0].command,
    hooks(".github/hooks/proofline.json").preToolUse[0].bash,
  ];
  const statuses = async (lines: string[], command: string) => {
    const input = JSON.stringify({ cwd, tool_name: "Bash", tool_input: { command } });
    const fired = lines.map((line) => execute("sh", ["-c", line], { cwd, env: { CLAUDE_PROJECT_DIR: cwd }, input }));
    return (await Promise.all(fired)).map(({ status }) => status).join();
  };
  expect(await statuses(all, "rm -r spec")).toBe("2,2,2,2,2");
  expect(await statuses(all, "npm ci")).toBe("0,0,0,0,0");

  const bin = "node_modules/proofline/dist/cli/bin.cjs";
  writeTree(cwd, { [bin]: 'require("half-installed");', "node_modules/proofline/dist/agents/setup/launcher.cjs": "" });
  expect(await statuses(all.slice(-1), "npm ci")).toBe("0");
  writeTree(cwd, { [bin]: 'setImmediate(() => { throw new Error("crash"); });' });
  expect(await statuses(all.slice(-1), "ls")).toBe("2");
  rmSync(join(cwd, ".proofline"), { recursive: true });
  expect(await statuses(failOpen, "ls")).toBe("2,2,2");
});

test("verify and check say that the hooks were removed, and still pass", async () => {
  const cwd = repository({
    "package.json": '{"scripts":{"test":"node --test"}}',
    ".gitignore": "reports/\n",
    "src/one.js": "exports.one = () => 1;\n",
    "test/one.test.js":
      'require("node:test")("one", () => require("node:assert").equal(require("../src/one.js").one(), 1));\n',
  });
  setUpAgents(cwd, ["claude"]);
  commit(cwd, {});
  commit(cwd, { ".claude/settings.json": "{}" });
  const run = (command: string) =>
    proofline([command, "--base", "HEAD~1", "--strict", "--out", `reports/${command}`], { cwd });
  const said = { status: 0, stdout: expect.stringContaining("Agent hooks for Claude Code were removed") };
  expect(await Promise.all([run("verify"), run("check")])).toMatchObject([said, said]);
});
