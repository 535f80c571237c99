// Turns a session's stream of small updates into whole messages and tool calls.
import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { type Call, LONGEST_ANSWER } from "../driver.ts";

export interface Transcript {
  hear(update: SessionUpdate): void;
  /** An update names only what changed. Gives all that is known of the call. */
  noteTool(update: ToolCallUpdate): ToolCallUpdate;
  /** Gives all that the agent said. */
  finish(): string;
}

const LOGGED_CHARACTERS = 8000;

function clipped(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > LOGGED_CHARACTERS ? `${text.slice(0, LOGGED_CHARACTERS)}…` : text;
}

function outputOf({ content, rawOutput }: ToolCallUpdate): unknown {
  const texts = content?.flatMap((each) =>
    each.type === "content" && each.content.type === "text" ? each.content.text : [],
  );
  return texts?.join("\n") || rawOutput;
}

export function openTranscript(report: Call["report"]): Transcript {
  const tools = new Map<string, ToolCallUpdate>();
  let open: { kind: "text" | "thought"; text: string; id?: string | null } | undefined;
  let answer = "";

  function flush(): void {
    if (open?.text.trim()) {
      report({ type: "message", kind: open.kind, text: open.text });
      if (open.kind === "text") answer = `${answer && `${answer}\n\n`}${open.text}`.slice(-LONGEST_ANSWER);
    }
    open = undefined;
  }

  function noteTool(update: ToolCallUpdate): ToolCallUpdate {
    const last = tools.get(update.toolCallId);
    const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    const tool: ToolCallUpdate = { ...last, ...Object.fromEntries(given), toolCallId: update.toolCallId };
    tools.set(tool.toolCallId, tool);
    // Some agents send an update for each piece of a tool's input and output.
    if (last && last.status === tool.status) return tool;
    flush();
    report({
      type: "tool",
      id: tool.toolCallId,
      title: clipped(tool.title ?? undefined),
      kind: tool.kind ?? undefined,
      status: tool.status ?? undefined,
      input: clipped(tool.rawInput),
      output: clipped(outputOf(tool)),
    });
    return tool;
  }

  function hear(update: SessionUpdate): void {
    const { sessionUpdate: type } = update;
    if (type === "tool_call" || type === "tool_call_update") noteTool(update);
    else if (type === "plan") {
      flush();
      const text = update.entries.map(({ status, content }) => `${status}: ${content}`).join("\n");
      report({ type: "message", kind: "plan", text });
    } else if ((type === "agent_message_chunk" || type === "agent_thought_chunk") && update.content.type === "text") {
      const kind = type === "agent_message_chunk" ? "text" : "thought";
      if (open?.kind !== kind || open.id !== update.messageId) flush();
      open = { kind, id: update.messageId, text: ((open?.text ?? "") + update.content.text).slice(-LONGEST_ANSWER) };
    }
  }

  return {
    hear,
    noteTool,
    finish() {
      flush();
      return answer;
    },
  };
}
