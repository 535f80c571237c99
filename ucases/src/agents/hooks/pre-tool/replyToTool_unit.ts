import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { replyToTool } from "../../../../../src/agents/hooks/pre-tool.ts";
import { lockFiles } from "../../../../../src/guard/lock/lock.ts";
import { scratch } from "../../../../support/scratch.ts";

const cwd = scratch({
  "src/a.js": "",
  "spec/a.js": "",
  "oracle/a.js": "",
  "more/secret.js": "",
});
lockFiles(cwd, ["spec"], false);
lockFiles(cwd, ["oracle", "more/secret.js"], true);

// The fields by which each agent's input is told, as the agent gives them.
const EVENTS = {
  claude: (tool_name, tool_input) => ({ cwd, hook_event_name: "PreToolUse", tool_name, tool_input }),
  codex: (tool_name, tool_input) => ({ cwd, turn_id: "t", tool_name, tool_input }),
  gemini: (tool_name, tool_input) => ({ cwd, hook_event_name: "BeforeTool", timestamp: "t", tool_name, tool_input }),
  cursor: (tool_name, tool_input) => ({ cwd: "", workspace_roots: [cwd], cursor_version: "3", tool_name, tool_input }),
  copilot: (toolName, input) => ({ cwd, timestamp: 1, toolName, toolArgs: JSON.stringify(input) }),
  copilotAsClaude: (tool_name, tool_input) => ({ cwd, timestamp: "t", tool_name, tool_input }),
} satisfies Record<string, (tool: string, input: unknown) => object>;
type Agent = keyof typeof EVENTS;

const reply = (event: object) => replyToTool(() => JSON.stringify(event), []);
const ask = (agent: Agent, tool: string, input: unknown) => reply(EVENTS[agent](tool, input));
const patch = (...lines: string[]) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\r\n");

// Each call is tried on the folder that it must not touch, and on src.
test.each<[Agent, string, string, unknown]>([
  ["codex", "Bash", "spec", { command: "rm DIR/a.js" }],
  ["codex", "Bash", "spec", { command: `apply_patch <<'EOF'\n${patch("*** Delete File: DIR/a.js")}\nEOF` }],
  ["codex", "shell", "spec", { command: ["bash", "-lc", "rm a.js"], workdir: "DIR" }],
  ["codex", "shell", "spec", { command: ["apply_patch", patch("*** Add File: DIR/b.js")] }],
  ["codex", "exec_command", "oracle", { cmd: "cat DIR/a.js" }],
  ["codex", "apply_patch", "spec", { command: patch("*** Add File: b.js", "+x", "*** Update File: DIR/a.js") }],
  ["codex", "apply_patch", "spec", { input: patch("*** Update File: b.js", "*** Move to: DIR/b.js") }],
  ["gemini", "run_shell_command", "spec", { command: "rm a.js", dir_path: "DIR" }],
  ["gemini", "replace", "spec", { file_path: "DIR/a.js" }],
  ["gemini", "read_file", "oracle", { file_path: "DIR/a.js" }],
  ["gemini", "read_many_files", "oracle", { include: ["README.md", "DIR/**/*.js"] }],
  ["gemini", "grep_search", "oracle", { pattern: "x", include_pattern: "DIR/**" }],
  ["gemini", "mcp_files_write_file", "spec", { path: "DIR/a.js" }],
  ["cursor", "Shell", "spec", { command: "rm a.js", working_directory: "DIR" }],
  ["cursor", "Write", "spec", { file_path: "DIR/a.js" }],
  ["cursor", "Delete", "spec", { path: "DIR" }],
  ["cursor", "Grep", "oracle", { pattern: "x", file_path: "DIR" }],
  ["cursor", "MCP:edit_file", "spec", '{"path":"DIR/a.js"}'],
  ["copilot", "bash", "spec", { command: "rm DIR/a.js" }],
  ["copilot", "view", "oracle", { path: "DIR/a.js" }],
  ["copilot", "create", "spec", { path: "DIR/b.js" }],
  ["copilot", "grep", "oracle", { pattern: "x", paths: ["spec", "DIR"], output_mode: "content" }],
  ["copilotAsClaude", "Edit", "spec", patch("*** Delete File: DIR/a.js")],
  ["copilotAsClaude", "Edit", "oracle", { command: "view", path: "DIR/a.js" }],
  ["copilotAsClaude", "multi_replace_string_in_file", "spec", { replacements: [{ filePath: "DIR/a.js" }] }],
  ["claude", "Shell", "spec", { command: "rm DIR/a.js" }],
  ["claude", "mcp__editor__read_file", "oracle", { uri: `${pathToFileURL(cwd)}/DIR/a.js` }],
  ["claude", "mcp__files__copy_file", "spec", { source: "spec/a.js", destination: "DIR/b.js" }],
  ["claude", "mcp__desktop__start_process", "spec", { command: "rm DIR/a.js" }],
])("%s's %s is kept from %s, and from nothing else (%#)", (agent, tool, folder, input) => {
  const on = (name: string) => ask(agent, tool, JSON.parse(JSON.stringify(input).replaceAll("DIR", name)));
  expect(on(folder)).toMatchObject({ status: 2, stderr: expect.stringMatching(`^Blocked by Proofline: .*${folder}`) });
  expect(on("src").status).toBe(0);
});

test("a patch may hold a locked file's name as text, and our own server may be asked about a hidden test", () => {
  const command = patch("*** Add File: notes.md", "+*** Delete File: spec/a.js");
  expect(ask("codex", "apply_patch", { command })).toEqual({ status: 0 });
  expect(ask("claude", "mcp__proofline__run", { files: ["oracle/a.js"] })).toEqual({ status: 0 });
});

test("Cursor is always given a decision, and Copilot the reason, also when the input cannot be checked", () => {
  expect(ask("cursor", "Shell", { command: "ls" }).stdout).toEqual({ permission: "allow" });
  const older = { cwd, hook_event_name: "beforeShellExecution", command: "rm -r spec" };
  expect(reply(older).stdout).toMatchObject({ permission: "deny", agent_message: expect.stringContaining("locked") });
  expect(ask("copilot", "apply_patch", { input: "?" })).toMatchObject({
    status: 2,
    stdout: { permissionDecision: "deny" },
  });
});

test("a search is rewritten in each agent's own form, and refused where its tool cannot leave files out", () => {
  const command = "grep -r x .";
  const narrowed = { command: expect.stringContaining("oracle"), more: 1 };
  const answer = (agent: Agent, tool: string) => ask(agent, tool, { command, more: 1 }).stdout;
  expect(answer("claude", "Bash")).toEqual({
    hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: narrowed },
  });
  expect(answer("codex", "Bash")).toMatchObject({
    hookSpecificOutput: { permissionDecision: "allow", updatedInput: narrowed },
  });
  expect(answer("gemini", "run_shell_command")).toMatchObject({ hookSpecificOutput: { tool_input: narrowed } });
  expect(answer("cursor", "Shell")).toEqual({ permission: "allow", updated_input: narrowed });
  expect(answer("copilot", "bash")).toMatchObject({ modifiedArgs: narrowed });

  const search = { pattern: "x", output_mode: "content", glob: "*.js" };
  expect(ask("claude", "Grep", search).stdout).toMatchObject({
    hookSpecificOutput: { updatedInput: { ...search, glob: expect.stringMatching(/^\*\.js !.*oracle/) } },
  });
  expect(ask("copilot", "grep", { ...search, glob: undefined }).stdout).toMatchObject({
    modifiedArgs: { glob: "!**/{more/secret.js,oracle/**}" },
  });
  expect([ask("copilot", "grep", search).status, ask("cursor", "Grep", search).status]).toEqual([2, 2]);
});
