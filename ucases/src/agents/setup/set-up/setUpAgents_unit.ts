import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { setUpAgents } from "../../../../../src/agents/setup/set-up.ts";
import { lockFiles } from "../../../../../src/guard/lock/lock.ts";
import { repository } from "../../../../support/git.ts";
import { scratch } from "../../../../support/scratch.ts";

const SETTINGS = ".claude/settings.json";
const ALL = ["claude", "codex", "cursor", "gemini", "copilot"] as const;
const read = (root: string, path: string) => readFileSync(join(root, path), "utf8");
const runs = (command: unknown) => [{ type: "command", command }];
const ours = (ending: string) => runs(expect.stringMatching(`/.proofline/proofline.cjs" hook ${ending}$`));

test("hooks and deny rules join the settings that are there", () => {
  const theirs = { matcher: "Bash", hooks: runs("./check.sh") };
  const permissions = { allow: ["Bash(ls)"], deny: ["Read(.env)"] };
  const before = { model: "x", permissions, hooks: { PreToolUse: [theirs], Setup: [] } };
  const root = scratch({
    [SETTINGS]: `\uFEFF${JSON.stringify(before, null, "\t")}`,
    "spec/a.js": "",
    "oracle/b.js": "",
  });
  lockFiles(root, ["spec"], false);
  lockFiles(root, ["oracle/*.{js,ts}"], true);
  setUpAgents(root, ["claude"]);

  expect(read(root, SETTINGS)).toMatch(/^\{\n\t"model"/);
  expect(read(root, SETTINGS)).not.toMatch(/^\t* /m);
  expect(JSON.parse(read(root, SETTINGS))).toEqual({
    model: "x",
    permissions: {
      allow: ["Bash(ls)"],
      deny: ["Read(.env)", "Edit(/proofline.lock)", "Edit(/oracle/b.js)", "Read(/oracle/b.js)", "Edit(/spec/**)"],
    },
    hooks: {
      PreToolUse: [theirs, { matcher: "*", hooks: ours("pre-tool \\|\\| exit 2") }],
      Setup: [],
      Stop: [{ hooks: ours("stop") }],
      SubagentStop: [{ hooks: ours("stop") }],
    },
  });
});

test("every agent gets the server and the instructions, once, with no path of this machine", () => {
  const root = scratch({ "CLAUDE.md": "Mine.", ".codex/config.toml": 'model = "x"\n' });
  const written = /Commit (.*)\.$/.exec(setUpAgents(root, ALL)[0] ?? "")?.[1]?.split(", ") ?? [];
  expect(written).toHaveLength(12);
  for (const path of written)
    for (const folder of [root, process.cwd()]) expect(read(root, path)).not.toContain(folder);
  for (const path of [".mcp.json", ".cursor/mcp.json", ".gemini/settings.json"])
    expect(JSON.parse(read(root, path)).mcpServers.proofline.args).toContain("mcp");
  expect(read(root, ".codex/config.toml")).toMatch(/^model = "x"\n\n\[mcp_servers.proofline\]\n/);
  expect(read(root, "CLAUDE.md")).toBe("Mine.\n\n@AGENTS.md\n");
  expect(setUpAgents(root, ALL)).toEqual([expect.stringMatching(/^Kept/)]);
});

test("comments, line ends, an old encoding and the user's own server stay", () => {
  const settings =
    '{\r\n    // mine\r\n    "context": { "fileName": "A.md" },\r\n    "mcpServers": { "proofline": { "command": "mine" } },\r\n}\r\n';
  const root = scratch({ ".gemini/settings.json": settings });
  const marked = "caf\xe9\r\n<!-- proofline:start -->\r\nstale\r\n<!-- proofline:end -->\r\nafter\r\n";
  writeFileSync(join(root, "AGENTS.md"), marked, "latin1");
  setUpAgents(root, ["gemini"]);
  const text = read(root, ".gemini/settings.json");
  const instructions = readFileSync(join(root, "AGENTS.md"), "latin1");
  expect(text).toContain("\r\n    // mine\r\n");
  expect(text + instructions).not.toMatch(/[^\r]\n|stale/);
  expect(parse(text)).toMatchObject({
    context: { fileName: ["A.md", "AGENTS.md"] },
    mcpServers: { proofline: { command: "mine" } },
  });
  expect(instructions).toMatch(/^café\r\n<!--.*proofline check.*-->\r\nafter\r\n$/s);
});

test.each([
  ['node "$CLAUDE_PROJECT_DIR/node_modules/proofline/dist/cli/bin.cjs" hook pre-tool', true],
  ["node '/home/a b/lib/dist/cli/bin.cjs' hook pre-tool", true],
  ["proofline hook pre-tool", true],
  ["proofline hook pre-tool --root app", false],
])("the entry %s is upgraded in its place: %s", (command, isUpgraded) => {
  const root = scratch({
    [SETTINGS]: JSON.stringify({ hooks: { PreToolUse: [{ matcher: "*", hooks: runs(command) }] } }),
  });
  setUpAgents(root, ["claude"]);
  expect(JSON.parse(read(root, SETTINGS)).hooks.PreToolUse).toEqual([
    { matcher: "*", hooks: isUpgraded ? ours("pre-tool .. exit 2") : runs(command) },
  ]);
});

test("a CLAUDE.md that is a link to AGENTS.md does not import itself", () => {
  const root = scratch({ "AGENTS.md": "Mine.\n" });
  symlinkSync("AGENTS.md", join(root, "CLAUDE.md"));
  setUpAgents(root, ["claude"]);
  expect(read(root, "CLAUDE.md")).toMatch(/^Mine.\n\n<!-- proofline:start[^@]*$/);
});

test("a switch that keeps the hooks from running is named", () => {
  const root = scratch({ [SETTINGS]: '{"disableAllHooks":true}' });
  expect(setUpAgents(root, ["claude"])[1]).toMatch(/no hook until you remove disableAllHooks/);
});

test.each(["{ // mine\n}", "[]", '{"hooks":{"Stop":{}}}', '{"hooks":null}', '{"permissions":{"deny":"x"}}'])(
  "settings that read %j are refused, and nothing is written",
  (text) => {
    const root = scratch({ [SETTINGS]: text });
    expect(() => setUpAgents(root, ["cursor", "claude"])).toThrow(/settings.json.*left as it is/);
    expect([read(root, SETTINGS), existsSync(join(root, ".cursor"))]).toEqual([text, false]);
  },
);

test("the files that git ignores are named, as a clone would have no hooks without them", () => {
  const root = repository({ ".gitignore": ".claude\nCLAUDE.md\n" });
  expect(setUpAgents(root, ["claude"]).at(-1)).toMatch(/Run git add -f .claude\/settings.json CLAUDE.md$/);
});

test.for([
  [{ "package.json": "{}" }, "npx"],
  [{ "go.mod": "module shop" }, "proofline"],
] as const)("in a project with %j, Codex starts the MCP server by %s", ([files, command]) => {
  const root = scratch(files);
  setUpAgents(root, ["codex"]);
  expect(read(root, ".codex/config.toml")).toContain(`command = "${command}"`);
});
