// Gemini CLI: https://geminicli.com/docs/hooks/reference
import type { Call } from "../events.ts";
import { type Dialect, type Settings, type Tool, textIn } from "./dialect.ts";
import { edit, fixedPartOf, glob, grep, oneFile, pathFrom, shell, textsOf, touchesNothing } from "./tools.ts";

const readMany: Tool = ({ input, cwd }) => {
  const excluded = textsOf(input.exclude).map((each) => `!${each}`);
  return [...textsOf(input.include), ...textsOf(input.paths)].map((wanted): Call => {
    const isGlob = /[*?[{]/.test(wanted);
    const folder = isGlob ? fixedPartOf(wanted) : wanted;
    const globs = isGlob ? [folder === "." ? wanted : wanted.slice(folder.length), ...excluded] : excluded;
    return {
      kind: "search",
      path: pathFrom(cwd, folder),
      cwd,
      globs,
      types: [],
      prints: "lines",
      canNarrow: false,
      excludesBy: "exclude",
    };
  });
};

const search = grep("content", (each) => [each]);

export const gemini: Dialect = {
  recognises: (input) => input.hook_event_name === "BeforeTool" || input.hook_event_name === "AfterAgent",
  tools: {
    run_shell_command: shell,
    read_file: oneFile("read"),
    read_many_files: readMany,
    write_file: edit,
    replace: edit,
    grep_search: search,
    search_file_content: search,
    glob,
    list_directory: touchesNothing,
    activate_skill: touchesNothing,
  },
  // Its search takes one glob of files to include, and none to leave out.
  narrows: ["shell"],
  narrow: (input) => ({ hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: input } }),
  stopOf: (input) => ({ message: textIn(input, "prompt_response") }),
};

const FILE = ".gemini/settings.json";

export const geminiSettings: Settings = {
  title: "Gemini CLI",
  file: FILE,
  comments: true,
  events: { BeforeTool: "pre-tool", AfterAgent: "stop" },
  matcher: "*",
  handler: (name, launcher) => ({
    name: `proofline-${name}`,
    type: "command",
    // Only exit 1 lets a call through, which Node gives for a missing file. Windows PowerShell has no `||`.
    command:
      name === "pre-tool"
        ? `node -e "try{require('./${launcher}')}catch(e){console.error(e.message);process.exit(2)}" proofline hook ${name}`
        : `node ${launcher} hook ${name}`,
  }),
  switchedOff({ value }) {
    for (const key of ["hooksConfig", "hooks"]) {
      if (value(FILE, key, "enabled") === false) return `${key}.enabled in ${FILE}`;
      if (textsOf(value(FILE, key, "disabled")).some((name) => name.includes("proofline")))
        return `${key}.disabled in ${FILE}`;
    }
    return undefined;
  },
  mcp: (launcher) => ({ file: FILE, server: { command: "node", args: [launcher, "mcp"] } }),
};
