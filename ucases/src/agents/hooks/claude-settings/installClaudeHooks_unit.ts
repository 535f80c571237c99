import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installClaudeHooks } from "../../../../../src/agents/hooks/claude-settings.ts";
import { lockFiles } from "../../../../../src/guard/lock/lock.ts";
import { scratch } from "../../../../support/scratch.ts";

const SETTINGS = ".claude/settings.json";

test("hooks and deny rules join the settings that are there, once", () => {
  const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "./check.sh" }] };
  const before = {
    model: "x",
    permissions: { allow: ["Bash(ls)"], deny: ["Read(.env)"] },
    hooks: { PreToolUse: [theirs], Setup: [] },
  };
  const root = scratch({
    [SETTINGS]: `\uFEFF${JSON.stringify(before, null, "\t")}`,
    "node_modules/proofline/dist/cli/bin.cjs": "",
    "spec/a.js": "",
    "oracle/b.js": "",
  });
  lockFiles(root, ["spec"], false);
  lockFiles(root, ["oracle/*.{js,ts}"], true);
  expect([installClaudeHooks(root).changed, installClaudeHooks(root).changed]).toEqual([true, false]);

  const text = readFileSync(join(root, SETTINGS), "utf8");
  const ours = (name: string) => [
    { type: "command", command: `node "$CLAUDE_PROJECT_DIR/node_modules/proofline/dist/cli/bin.cjs" hook ${name}` },
  ];
  expect(text).toMatch(/^\{\n\t"model"/);
  expect(JSON.parse(text)).toEqual({
    model: "x",
    permissions: {
      allow: ["Bash(ls)"],
      deny: ["Read(.env)", "Edit(/proofline.lock)", "Edit(/oracle/b.js)", "Read(/oracle/b.js)", "Edit(/spec/**)"],
    },
    hooks: {
      PreToolUse: [theirs, { matcher: "*", hooks: ours("pre-tool") }],
      Setup: [],
      Stop: [{ hooks: ours("stop") }],
    },
  });
});

test.each(["{ // mine\n}", "[]", '{"hooks":{"Stop":{}}}'])(
  "settings that read %j are refused and left as they are",
  (text) => {
    const root = scratch({ [SETTINGS]: text });
    expect(() => installClaudeHooks(root)).toThrow(/settings.json.*left as it is/);
    expect(readFileSync(join(root, SETTINGS), "utf8")).toBe(text);
  },
);
