// An agent's request for permission. We allow what stays in the workspace, and ask a person about the rest.
import type { PermissionOption, RequestPermissionResponse, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Call } from "../driver.ts";
import { confine } from "./files.ts";

const ON_FILES = new Set(["read", "search", "edit", "delete", "move"]);
/** The names that agents give to a tool's argument for a place. */
const PLACE = /path|file|dir|folder|source|destination|target|^(from|to|cwd)$/i;

function pathsIn({ locations, content, rawInput }: ToolCallUpdate): string[] {
  const given = Object.entries(rawInput ?? {}).flatMap(([name, value]) => (PLACE.test(name) ? value : []));
  return [
    ...(locations ?? []).map(({ path }) => path),
    ...(content ?? []).flatMap((each) => (each.type === "diff" ? each.path : [])),
    ...given.filter((each) => typeof each === "string"),
  ];
}

/** The protocol does not say whose a tool is, but agents put the server's name in the tool's. */
function isOfOurServer({ mcpServers }: Call, { name, title }: ToolCallUpdate): boolean {
  const tool = name ?? title ?? "";
  const isNamed = (server: string): boolean =>
    [`mcp__${server}__`, `${server}_`, `${server}/`].some((start) => tool.startsWith(start)) ||
    tool.endsWith(`(${server} MCP Server)`);
  return mcpServers.some((server) => isNamed(server.name));
}

function needsNobody(call: Call, tool: ToolCallUpdate): boolean {
  const kind = tool.kind ?? "other";
  if (!ON_FILES.has(kind)) {
    return kind === "think" || call.allow.includes(kind) || (kind !== "execute" && isOfOurServer(call, tool));
  }
  const paths = pathsIn(tool);
  return paths.length > 0 && paths.every((path) => !path.startsWith("~") && confine(call, path) !== undefined);
}

/** It never chooses "always", which an agent would keep in the user's own settings. */
export async function answerPermission(
  call: Call,
  tool: ToolCallUpdate,
  options: readonly PermissionOption[],
  signal: AbortSignal,
): Promise<RequestPermissionResponse> {
  const title = tool.title ?? tool.name ?? tool.toolCallId;
  const question = {
    kind: "permission",
    text: `The agent asks for permission (${tool.kind ?? "other"}): ${title}`,
    choices: ["allow", "reject"],
    fallback: "reject",
    detail: { paths: pathsIn(tool), input: tool.rawInput },
  };
  const answer = needsNobody(call, tool) ? "allow" : await call.ask(question, signal).catch(() => undefined);
  if (answer === undefined) return { outcome: { outcome: "cancelled" } };
  const once = (word: string): PermissionOption | undefined => options.find(({ kind }) => kind === `${word}_once`);
  const chosen = once(answer) ?? once("reject");
  call.report({ type: "permission", id: tool.toolCallId, title, allowed: chosen?.kind === "allow_once" });
  return { outcome: chosen ? { outcome: "selected", optionId: chosen.optionId } : { outcome: "cancelled" } };
}
