import {
  blocked,
  foldersOf,
  parseInput,
  projectsFrom,
  type Reply,
  readStandardInput,
  send,
  unchecked,
} from "./answer.ts";
import { decide } from "./decide.ts";
import { type Dialect, type Fields, isFields, type ToolUse } from "./dialects/dialect.ts";
import { dialectOf, toolNamed } from "./dialects/index.ts";
import type { Call, SearchCall, ShellCall } from "./events.ts";
import { fenceAround } from "./fence.ts";

/** The reason for a refusal, what to print for a narrowed call, or undefined. */
type Outcome = string | object | undefined;

/** Some agents give the arguments as JSON in a string, and a patch as it is. */
function fieldsOf(given: unknown): unknown {
  if (typeof given !== "string") return given;
  return given.trimStart().startsWith("{") ? JSON.parse(given) : { input: given };
}

function toolUseOf(event: Fields, dialect: Dialect, cwd: string): ToolUse {
  const { tool, input: given } = dialect.toolOf?.(event) ?? { tool: event.tool_name, input: event.tool_input };
  if (!tool || typeof tool !== "string") throw new Error('it has no "tool_name"');
  const input = fieldsOf(given);
  if (!isFields(input)) throw new Error('it has no "tool_input"');
  return { tool, input, cwd };
}

/** The tool's input for a narrowed call. Several exclusions go into one glob, which is all that some tools take. */
function inputFor(call: ShellCall | SearchCall, input: Fields): Fields {
  if (call.kind === "shell") return { ...input, [typeof input.command === "string" ? "command" : "cmd"]: call.script };
  const { globs } = call;
  const canJoin = globs.length > 1 && !input.glob && globs.every((glob) => /^!\*\*\/[^{},]*$/.test(glob));
  return { ...input, glob: canJoin ? `!**/{${globs.map((glob) => glob.slice(4)).join(",")}}` : globs.join(" ") };
}

/** Decides on a tool call in any agent's dialect. Throws on input that it cannot understand. */
export function preTool(event: Fields, projects: readonly string[]): Outcome {
  const dialect = dialectOf(event);
  const folders = foldersOf(event, projects);
  const use = toolUseOf(event, dialect, folders[0] ?? process.cwd());
  const fence = fenceAround([use.cwd, ...folders]);
  const tool = toolNamed(use.tool, dialect);
  const isAllowed = (call: Call): boolean => decide(call, fence).kind === "allow";
  for (const call of tool(use)) {
    const canNarrow = "canNarrow" in call && call.canNarrow && dialect.narrows.includes(call.kind);
    const answer = decide("canNarrow" in call ? { ...call, canNarrow } : call, fence);
    if (answer.kind === "allow") continue;
    if (answer.kind === "block" || !canNarrow) return answer.reason;
    const input = inputFor(answer.call, use.input);
    // Read back as the agent will read it, so that a rewrite which its tool cannot express lets nothing through.
    return tool({ ...use, input }).every(isAllowed) ? dialect.narrow(input) : answer.reason;
  }
  return undefined;
}

export function replyToTool(read: () => string, projects: readonly string[]): Reply {
  let dialect: Dialect | undefined;
  const refuse = (reason: string): Reply => ({ status: 2, stdout: dialect?.block?.(reason), stderr: reason });
  try {
    const input = parseInput(read());
    dialect = dialectOf(input);
    const outcome = preTool(input, projects);
    return typeof outcome === "string" ? refuse(blocked(outcome)) : { status: 0, stdout: outcome ?? dialect.allow };
  } catch (error) {
    // A tool call that cannot be checked must not run.
    return refuse(unchecked("pre-tool", error));
  }
}

/** Sets the exit code. */
export function answerPreTool(root?: string): void {
  process.exitCode = send(replyToTool(readStandardInput, projectsFrom(root)));
}
