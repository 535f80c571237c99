// Claude Code: https://code.claude.com/docs/en/hooks
import { type Dialect, disabledIn, type Settings } from "./dialect.ts";
import { edit, glob, grep, oneFile, shell, touchesNothing } from "./tools.ts";

const listIn = (value: unknown): unknown[] | undefined => (Array.isArray(value) ? value : undefined);

export const claude: Dialect = {
  recognises: () => true,
  tools: {
    Bash: shell,
    PowerShell: shell,
    Monitor: (use) => (use.input.command === undefined ? [] : shell(use)),
    Read: oneFile("read"),
    NotebookRead: oneFile("read"),
    Write: edit,
    Edit: edit,
    MultiEdit: edit,
    NotebookEdit: edit,
    Grep: grep("files_with_matches", (globs) => globs.match(/(?:\{[^}]*\}|[^\s,])+/g) ?? []),
    Glob: glob,
    LS: touchesNothing,
  },
  narrows: ["shell", "search"],
  // With no decision, since "allow" would skip the question that the user's permissions ask.
  narrow: (updatedInput) => ({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } }),
  stopOf: (input, transcript) => ({
    transcript,
    turnUnknown: false,
    backgroundTasks: listIn(input.background_tasks),
    scheduled: listIn(input.session_crons),
  }),
};

export const claudeSettings: Settings = {
  title: "Claude Code",
  file: ".claude/settings.json",
  comments: false,
  events: { PreToolUse: "pre-tool", Stop: "stop", SubagentStop: "stop" },
  matcher: "*",
  // Only exit 2 blocks, so a Node or a launcher that is missing must end in that too. The shell is bash, on Windows too.
  handler: (name, launcher) => ({
    type: "command",
    command: `node "\${CLAUDE_PROJECT_DIR:-.}/${launcher}" hook ${name}${name === "pre-tool" ? " || exit 2" : ""}`,
  }),
  switchedOff: disabledIn(".claude/settings.json", ".claude/settings.local.json"),
  mcp: (launcher) => ({ file: ".mcp.json", server: { command: "node", args: [launcher, "mcp"] } }),
};
