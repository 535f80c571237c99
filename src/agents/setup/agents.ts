import { readFileSync } from "node:fs";
import { distPath } from "../../system/package-files.ts";
import { claudeSettings } from "../hooks/dialects/claude.ts";
import { codexSettings } from "../hooks/dialects/codex.ts";
import { copilotSettings } from "../hooks/dialects/copilot.ts";
import { cursorSettings } from "../hooks/dialects/cursor.ts";
import type { Settings } from "../hooks/dialects/dialect.ts";
import { geminiSettings } from "../hooks/dialects/gemini.ts";

export type AgentName = "claude" | "codex" | "cursor" | "gemini" | "copilot";

/** By the flag that `init` takes for each. */
export const AGENTS: Record<AgentName, Settings> = {
  claude: claudeSettings,
  codex: codexSettings,
  cursor: cursorSettings,
  gemini: geminiSettings,
  copilot: copilotSettings,
};

/** What every agent's settings start. It is committed, so it is there before anything is installed. */
export const LAUNCHER = ".proofline/proofline.cjs";

/** The launcher and the copy of the hooks that it falls back on, by their paths in a project. */
export function readScripts(): [path: string, text: string][] {
  const built = (name: string): string => readFileSync(distPath(`agents/setup/${name}.cjs`), "utf8");
  return [
    [LAUNCHER, built("launcher")],
    [".proofline/hooks.cjs", built("standalone")],
  ];
}
