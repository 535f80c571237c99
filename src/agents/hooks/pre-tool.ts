import { homedir } from "node:os";
import { isAbsolute, resolve, sep, win32 } from "node:path";
import { slashed } from "../../system/paths.ts";
import { ShellSyntaxError } from "../../system/shell/parse.ts";
import type { HookInput } from "./answer.ts";
import { Blocked, type Fence, fenceAround } from "./fence.ts";
import { followScript } from "./shell/follow.ts";
import { searchFilter } from "./shell/search-commands.ts";

const FILE_TOOL = /^(Read|Write|Edit|MultiEdit|NotebookEdit|NotebookRead)$/;
const PATH_FIELD = /^((file|notebook|relative)_?)?(paths?|name)$|^(file|source|destination)$/i;
const CHANGES = /write|edit|delete|remove|move|create|rename|patch|replace|insert/i;

function textIn(input: HookInput, field: string): string | undefined {
  const value = input[field] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw new Error(`"${field}" is not a string`);
}

function checkScript(tool: string, script: string, cwd: string, fence: Fence): void {
  try {
    // PowerShell is close enough to sh for naming files, once its slashes and its escape are out of the way.
    followScript(tool === "PowerShell" ? slashed(script, win32).replaceAll("`", "\\") : script, cwd, fence);
  } catch (error) {
    if (!(error instanceof ShellSyntaxError)) throw error;
    if (fence.isUp())
      throw new Blocked(`the command cannot be parsed: ${error.message}. Fix it, or write it more simply.`);
  }
}

function checkTool(tool: string, input: HookInput, cwd: string, fence: Fence): void {
  const pathOf = (given = ".", from = cwd): string => {
    const path = given.replace(/^~(?=[/\\]|$)/, () => homedir());
    return isAbsolute(path) ? path : `${from}${sep}${path}`;
  };
  if (/^(Bash|PowerShell|Monitor)$/.test(tool)) {
    const script = textIn(input, "command");
    if (script !== undefined) checkScript(tool, script, cwd, fence);
    else if (tool !== "Monitor") throw new Error(`the ${tool} call has no "command"`);
  } else if (tool === "Grep") {
    const globs = textIn(input, "glob")?.match(/(?:\{[^}]*\}|[^\s,])+/g) ?? [];
    const type = textIn(input, "type");
    const folder = pathOf(textIn(input, "path") || ".");
    const wanted = searchFilter(globs, type ? [type] : []);
    // A glob with a slash may be written from the searched folder or from the current one.
    const from = resolve(folder).slice(cwd.length + 1);
    const alsoFromHere = from !== "" && globs.some((glob) => !glob.startsWith("!"));
    fence.check("read-under", folder, (path) => wanted(path) || (alsoFromHere && wanted(`${from}/${path}`)));
  } else if (tool === "Glob") {
    // It gives names only, which the lock lists anyway. So only a search aimed at hidden files is refused.
    const fixedPart = (textIn(input, "pattern") ?? "").replace(/[^/]*[*?[{].*$/s, "");
    fence.check("read", pathOf(fixedPart || ".", pathOf(textIn(input, "path") || ".")));
  } else {
    const named = Object.entries(input).flatMap(([field, value]) => (PATH_FIELD.test(field) ? value : []));
    const paths = named.filter((value) => typeof value === "string");
    if (FILE_TOOL.test(tool) && paths.length === 0) throw new Error(`the ${tool} call has no "file_path"`);
    for (const path of paths.map((each) => pathOf(each))) {
      if (/delete|move|rename/i.test(tool)) fence.check("write-under", path);
      if (tool !== "LS") fence.check(CHANGES.test(tool) ? "write" : "read", path);
    }
  }
}

/** Why the tool call must not run, or undefined. Throws on input that it cannot understand. */
export function preTool(input: HookInput, projects: readonly string[]): string | undefined {
  const { tool_input: toolInput } = input;
  const tool = textIn(input, "tool_name");
  if (!tool) throw new Error('it has no "tool_name"');
  if (!toolInput || typeof toolInput !== "object" || Array.isArray(toolInput))
    throw new Error('it has no "tool_input"');
  const cwd = resolve(textIn(input, "cwd") ?? projects[0] ?? ".");
  try {
    checkTool(tool, toolInput as HookInput, cwd, fenceAround([cwd, ...projects]));
    return undefined;
  } catch (error) {
    if (error instanceof Blocked) return error.message;
    throw error;
  }
}
