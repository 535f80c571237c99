// Codex: https://developers.openai.com/codex/hooks
import type { Dialect, Settings } from "./dialect.ts";
import { edit, shell, typesInto } from "./tools.ts";

export const codex: Dialect = {
  recognises: (input) => "turn_id" in input,
  // Today it reports each of its shells as `Bash`.
  tools: {
    shell,
    local_shell: shell,
    shell_command: shell,
    exec_command: shell,
    write_stdin: typesInto("chars"),
    apply_patch: edit,
  },
  narrows: ["shell"],
  // It drops a rewrite that comes without "allow", and then runs the call as it was.
  narrow: (updatedInput) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput },
  }),
  stopOf: () => ({}),
};

export const CODEX_CONFIG = ".codex/config.toml";

export const codexSettings: Settings = {
  title: "Codex",
  file: ".codex/hooks.json",
  comments: false,
  events: { PreToolUse: "pre-tool", Stop: "stop", SubagentStop: "stop" },
  matcher: "*",
  handler(name, launcher, prefix) {
    // A hook starts wherever Codex did, and no variable names the project.
    const root = prefix === undefined ? "" : `$(git rev-parse --show-toplevel)/${prefix.replace(/["$`\\]/g, "\\$&")}`;
    const line = `node "${root}${launcher}" hook ${name}`;
    const command = name === "pre-tool" ? `${line} || exit 2` : line;
    return { type: "command", command, commandWindows: `${line}; exit $LASTEXITCODE` };
  },
  switchedOff: ({ text }) =>
    /^\s*(features\.)?(codex_)?hooks\s*=\s*false/m.test(text(CODEX_CONFIG) ?? "")
      ? `hooks = false in ${CODEX_CONFIG}`
      : undefined,
  next: "Codex skips a hook until you trust it: start Codex here, and review them with /hooks.",
};
