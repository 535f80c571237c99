// A tool that no dialect lists, such as one of an MCP server. Only its name and its fields tell what it does.
import type { Call, FileCall } from "../events.ts";
import { patchedFiles } from "../patch.ts";
import { isFields, type ToolUse } from "./dialect.ts";
import { grep, pathFrom, SCRIPT_FIELDS, shell, textsOf } from "./tools.ts";

const PATH_FIELD =
  /^(file|notebook|relative|absolute|target|source|destination|dest|src|old|new|output|dir)?_?(file_?)?(paths?|files?|filenames?)$|^(source|destination|uri|pathInProject)$/i;
const OURS = /proofline[_:/-]+(check|run|next|who|mutate|explain)$/;

/** The fields that name files, also those in a list of edits. */
function namedIn(value: unknown, field = ""): { field: string; path: string }[] {
  if (Array.isArray(value)) return value.flatMap((each) => namedIn(each, field));
  if (isFields(value)) return Object.entries(value).flatMap(([name, each]) => namedIn(each, name));
  return PATH_FIELD.test(field) ? textsOf(value).map((path) => ({ field, path })) : [];
}

function kindOf(action: string, field: string): FileCall["kind"] {
  if (/copy/i.test(action)) return /^(source|src|old)/i.test(field) ? "read" : "write";
  if (/delete|move|rename/i.test(action)) return "remove";
  return /write|edit|create|patch|replace|insert|append|update|save|modify/i.test(action) ? "write" : "read";
}

export function otherTool(use: ToolUse): Call[] {
  const { tool, input, cwd } = use;
  // Our own server may be asked to run a hidden test, and gives nothing of it away.
  if (OURS.test(tool)) return [];
  // A server called "editor" does not make its `read_file` a change.
  const action = tool.replace(/^mcp__.*?__/, "");
  const hasScript = SCRIPT_FIELDS.some((field) => typeof input[field] === "string");
  if (hasScript && /shell|bash|exec|terminal|command|process/i.test(action))
    return shell(use).map((call) => ({ ...call, canNarrow: false }));
  if (/grep$|search_for_pattern$/i.test(action) && namedIn(input).length > 0)
    return grep("content", (each) => [each])(use).map((call) => ({ ...call, canNarrow: false }));
  const named = [...namedIn(input), ...[input.name, input.file_name].flatMap((name) => namedIn(name, "path"))];
  const patched = /patch/i.test(action) ? Object.values(input).flatMap(textsOf).flatMap(patchedFiles) : [];
  const verb = input.command === "view" ? "view" : action;
  return [...named.map(({ field, path }) => ({ kind: kindOf(verb, field), path })), ...patched].map(
    ({ kind, path }) => ({ kind, path: pathFrom(cwd, path) }),
  );
}
