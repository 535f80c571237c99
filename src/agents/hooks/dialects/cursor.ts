// Cursor: https://cursor.com/docs/hooks. It also runs the hooks in Claude Code's settings, with this input.
import { type Dialect, type Settings, textIn } from "./dialect.ts";
import { lastMessage } from "./last-message.ts";
import { edit, grep, oneFile, shell } from "./tools.ts";

interface Line {
  role?: string;
  message?: { content?: { text?: string }[] };
}

const EVENTS = /^(preToolUse|before(Shell|MCP)Execution|before(ReadFile|TabFileRead)|stop|subagentStop)$/;

function textOfLine({ role, message }: Line): string | undefined {
  if (role === "assistant") return message?.content?.map((block) => block.text ?? "").join("\n");
  return role === "user" ? "" : undefined;
}

export const cursor: Dialect = {
  recognises: (input) =>
    "cursor_version" in input || "conversation_id" in input || EVENTS.test(`${input.hook_event_name}`),
  tools: {
    Shell: shell,
    ReadFile: oneFile("read"),
    StrReplace: edit,
    ApplyPatch: edit,
    EditNotebook: edit,
    Delete: oneFile("remove"),
    Grep: grep("content", (each) => [each]),
  },
  toolOf(input) {
    if (input.hook_event_name === "beforeShellExecution") return { tool: "Shell", input };
    return /^before(ReadFile|TabFileRead)$/.test(`${input.hook_event_name}`) ? { tool: "Read", input } : undefined;
  },
  allow: { permission: "allow" },
  block: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
  // A rewrite is documented only for a command. One that is ignored would let the whole search through.
  narrows: ["shell"],
  narrow: (input) => ({ permission: "allow", updated_input: input }),
  stopOf: (input, transcript) => ({
    message: textIn(input, "last_assistant_message", "summary") ?? lastMessage(transcript, textOfLine),
    // A turn that the user broke off is not ours to restart.
    isRepeat: Number(input.loop_count) > 0 || (input.status ?? "completed") !== "completed",
  }),
  refuseStop: (reason) => ({ followup_message: reason }),
};

// biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor fills it in.
const ROOT = "${workspaceFolder}";

export const cursorSettings: Settings = {
  title: "Cursor",
  file: ".cursor/hooks.json",
  comments: true,
  required: { version: 1 },
  events: { preToolUse: "pre-tool", stop: "stop", subagentStop: "stop" },
  handler: (name, launcher) => ({
    command: `node ${launcher} hook ${name}`,
    ...(name === "pre-tool" && { failClosed: true }),
  }),
  mcp: (launcher) => ({
    file: ".cursor/mcp.json",
    server: { type: "stdio", command: "node", args: [`${ROOT}/${launcher}`, "mcp", "--root", ROOT] },
  }),
};
