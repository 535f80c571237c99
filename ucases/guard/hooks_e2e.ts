import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { execute, proofline } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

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
