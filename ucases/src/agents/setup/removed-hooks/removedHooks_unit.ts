import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { removedHooks } from "../../../../../src/agents/setup/removed-hooks.ts";
import { setUpAgents } from "../../../../../src/agents/setup/set-up.ts";
import { scratch } from "../../../../support/scratch.ts";

type Edit = (text: string) => string | undefined;

const CLAUDE = ".claude/settings.json";
const root = scratch();
setUpAgents(root, ["claude", "codex", "cursor", "gemini", "copilot"]);
const text = (path: string) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined);
const edited = (file: string, edit: Edit) => ({
  text: (path: string) => (path === file ? edit(text(path) ?? "{}") : text(path)),
});
const adding =
  (more: object): Edit =>
  (old) =>
    JSON.stringify({ ...JSON.parse(old), ...more });

test.each<[string, Edit, RegExp]>([
  [CLAUDE, () => undefined, /Claude Code were removed from .claude\/settings.json: PreToolUse, Stop, SubagentStop/],
  [CLAUDE, (old) => `${old},`, /were removed/],
  [CLAUDE, (old) => old.replace("exit 2", "true"), /were changed .*: PreToolUse\./],
  [CLAUDE, (old) => old.replace('"*"', '"Glob"'), /were changed/],
  [CLAUDE, (old) => old.replace('"type"', '"async": true, "type"'), /were changed/],
  [
    ".claude/settings.local.json",
    adding({ disableAllHooks: true }),
    /disabled by disableAllHooks in .claude\/settings.local/,
  ],
  [".codex/config.toml", (old) => `${old}[features]\nhooks = false\n`, /Codex were disabled/],
  [".cursor/hooks.json", (old) => old.replace("true", "false"), /Cursor were changed/],
  [".gemini/settings.json", adding({ hooksConfig: { disabled: ["proofline-stop"] } }), /Gemini CLI were disabled/],
  [".github/hooks/proofline.json", adding({ disableAllHooks: true }), /Copilot were disabled/],
  [".proofline/proofline.cjs", () => "", /proofline.cjs, which was changed/],
  [".proofline/hooks.cjs", () => undefined, /hooks.cjs, which was removed/],
])("a change to %s that takes a hook away is reported (%#)", (file, edit, note) => {
  expect(removedHooks(root, { text }, edited(file, edit))).toEqual([expect.stringMatching(note)]);
});

test("other settings, a first set-up and an upgrade are not reported", () => {
  expect(removedHooks(root, { text }, edited(CLAUDE, adding({ model: "x" })))).toEqual([]);
  expect(removedHooks(root, { text: () => undefined }, { text })).toEqual([]);
  const released = edited(CLAUDE, (old) => old.replace(/node .*? hook (\S+?)( .*)?"/g, 'proofline hook $1"'));
  expect(released.text(CLAUDE)).toContain('"proofline hook pre-tool"');
  expect(removedHooks(root, released, { text })).toEqual([]);
  expect(
    removedHooks(
      root,
      edited(".proofline/hooks.cjs", () => "older"),
      { text },
    ),
  ).toEqual([]);
});
