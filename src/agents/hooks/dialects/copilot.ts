// GitHub Copilot: https://docs.github.com/en/copilot/reference/hooks-reference
// Its own settings get camelCase input. Claude Code's get that agent's names around Copilot's fields, as VS Code's do.
import { type Dialect, disabledIn, type Settings, type Tool, textIn } from "./dialect.ts";
import { lastMessage } from "./last-message.ts";
import { edit, grep, oneFile, shell, touchesNothing, typesInto } from "./tools.ts";

interface Line {
  type?: string;
  data?: { content?: string; hookType?: string };
}

function textOfLine({ type, data }: Line): string | undefined {
  if (type === "assistant.message") return data?.content;
  return type === "user.message" ? "" : undefined;
}

/** The CLI writes its transcript up to a tenth of a second late. The line that starts this hook shows that it is all there. */
function readFinalMessage(transcript: string | undefined, isLate: boolean): string {
  const hookOf = ({ type, data }: Line): string | undefined => (type === "hook.start" ? data?.hookType : "");
  for (let tries = 0; transcript && isLate && tries < 50 && lastMessage(transcript, hookOf) !== "agentStop"; tries++)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  return lastMessage(transcript, textOfLine);
}

/** It takes one glob, so a search that has its own has no room for ours. */
const search: Tool = (use) =>
  grep("files_with_matches", (each) => [each])(use).map((call) =>
    use.input.glob ? { ...call, canNarrow: false } : call,
  );

export const copilot: Dialect = {
  recognises: (input) => "toolName" in input || "sessionId" in input || "timestamp" in input,
  tools: {
    bash: shell,
    powershell: shell,
    write_bash: typesInto("input"),
    view: oneFile("read"),
    create: edit,
    edit,
    str_replace_editor: edit,
    grep: search,
    rg: search,
    Grep: search,
    task: touchesNothing,
    // VS Code's own, where the name does not tell.
    run_in_terminal: shell,
    grep_search: (use) => grep("content", (each) => [each])(use).map((call) => ({ ...call, canNarrow: false })),
  },
  toolOf: (input) => ("toolName" in input ? { tool: input.toolName, input: input.toolArgs ?? {} } : undefined),
  block: (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }),
  narrows: ["shell", "search"],
  narrow: (input) => ({
    modifiedArgs: input,
    hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: input },
  }),
  stopOf: (input, transcript) => ({
    message:
      textIn(input, "last_assistant_message", "response") ??
      readFinalMessage(transcript, "stopReason" in input || "stop_reason" in input),
    isSubagent: "agentName" in input || input.hook_event_name === "SubagentStop",
  }),
  refuseStop: (reason) => ({
    decision: "block",
    reason,
    hookSpecificOutput: { hookEventName: "Stop", decision: "block", reason },
  }),
};

const FILE = ".github/hooks/proofline.json";

export const copilotSettings: Settings = {
  title: "Copilot",
  file: FILE,
  comments: false,
  required: { version: 1 },
  events: { preToolUse: "pre-tool", agentStop: "stop", subagentStop: "stop" },
  // It denies a call on any exit but 0. `cwd` is taken from the top of the repository.
  handler(name, launcher) {
    const line = `node ${launcher} hook ${name}`;
    return { type: "command", bash: line, powershell: line, cwd: "." };
  },
  switchedOff: disabledIn(
    FILE,
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".claude/settings.json",
  ),
  mcp: (launcher) => ({ file: ".mcp.json", server: { command: "node", args: [launcher, "mcp"] } }),
};
