import { homedir } from "node:os";
import { isAbsolute, resolve, sep } from "node:path";
import type { HookInput } from "./answer.ts";
import { decide } from "./decide.ts";
import type { Call } from "./events.ts";
import { fenceAround } from "./fence.ts";

const FILE_TOOL = /^(Read|Write|Edit|MultiEdit|NotebookEdit|NotebookRead)$/;
const PATH_FIELD = /^((file|notebook|relative)_?)?(paths?|name)$|^(file|source|destination)$/i;
const CHANGES = /write|edit|delete|remove|move|create|rename|patch|replace|insert/i;

function textIn(input: HookInput, field: string): string | undefined {
  const value = input[field] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw new Error(`"${field}" is not a string`);
}

function callsOf(tool: string, input: HookInput, cwd: string): Call[] {
  const pathOf = (given = ".", from = cwd): string => {
    const path = given.replace(/^~(?=[/\\]|$)/, () => homedir());
    return isAbsolute(path) ? path : `${from}${sep}${path}`;
  };
  if (/^(Bash|PowerShell|Monitor)$/.test(tool)) {
    const script = textIn(input, "command");
    if (script !== undefined)
      return [{ kind: "shell", script, cwd, powershell: tool === "PowerShell", canNarrow: false }];
    if (tool !== "Monitor") throw new Error(`the ${tool} call has no "command"`);
    return [];
  }
  if (tool === "Grep") {
    const globs = textIn(input, "glob")?.match(/(?:\{[^}]*\}|[^\s,])+/g) ?? [];
    const type = textIn(input, "type");
    const path = pathOf(textIn(input, "path") || ".");
    return [{ kind: "search", path, cwd, globs, types: type ? [type] : [], prints: "lines", canNarrow: false }];
  }
  if (tool === "Glob") {
    const fixedPart = (textIn(input, "pattern") ?? "").replace(/[^/]*[*?[{].*$/s, "");
    return [{ kind: "read", path: pathOf(fixedPart || ".", pathOf(textIn(input, "path") || ".")) }];
  }
  const named = Object.entries(input).flatMap(([field, value]) => (PATH_FIELD.test(field) ? value : []));
  const paths = named.filter((value) => typeof value === "string");
  if (FILE_TOOL.test(tool) && paths.length === 0) throw new Error(`the ${tool} call has no "file_path"`);
  const kind = /delete|move|rename/i.test(tool) ? "remove" : CHANGES.test(tool) ? "write" : "read";
  return tool === "LS" ? [] : paths.map((path) => ({ kind, path: pathOf(path) }));
}

/** Why the tool call must not run, or undefined. Throws on input that it cannot understand. */
export function preTool(input: HookInput, projects: readonly string[]): string | undefined {
  const { tool_input: toolInput } = input;
  const tool = textIn(input, "tool_name");
  if (!tool) throw new Error('it has no "tool_name"');
  if (!toolInput || typeof toolInput !== "object" || Array.isArray(toolInput))
    throw new Error('it has no "tool_input"');
  const cwd = resolve(textIn(input, "cwd") ?? projects[0] ?? ".");
  const fence = fenceAround([cwd, ...projects]);
  for (const call of callsOf(tool, toolInput as HookInput, cwd)) {
    const answer = decide(call, fence);
    if (answer.kind !== "allow") return answer.reason;
  }
  return undefined;
}
