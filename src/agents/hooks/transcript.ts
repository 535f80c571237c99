// Reads the current turn from the end of a Claude Code transcript (JSON lines), however long the session has been.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";

export interface Block {
  type?: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  is_error?: boolean;
  /** The unparsed line of a result that did not fail. */
  line?: Buffer;
}

export interface Entry {
  role: "user" | "assistant";
  blocks: Block[];
  /** In milliseconds. NaN where the line has none. */
  time: number;
}

const FIRST_CHUNK = 1 << 16;
const MOST_BYTES = 1 << 24;
const MOST_LINES = 400;
const RESULT = Buffer.from('"type":"tool_result"');
const FAILED = Buffer.from('"is_error":true');

export function* linesFromEnd(path: string): Generator<Buffer> {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    // Pages of this buffer cost nothing until a chunk is read into them.
    const tail = Buffer.allocUnsafeSlow(Math.min(size, MOST_BYTES));
    let start = tail.length;
    let end = tail.length;
    while (start > 0) {
      const length = Math.min(start, Math.max(FIRST_CHUNK, tail.length - start), 1 << 20);
      start -= length;
      readSync(file, tail, start, length, size - tail.length + start);
      let unseen = tail.subarray(start, start + length);
      for (let at = unseen.lastIndexOf(10); at !== -1; at = unseen.lastIndexOf(10)) {
        yield tail.subarray(start + at + 1, end);
        end = start + at;
        unseen = unseen.subarray(0, at);
      }
    }
    if (size === tail.length) yield tail.subarray(0, end);
  } finally {
    closeSync(file);
  }
}

/** Undefined for what is no part of the conversation, and for a line that is still being written. */
function entryOf(line: Buffer, isSubagent: boolean): Entry | undefined {
  // Results are most of a transcript, and all that matters of one is whether it failed.
  if (line.includes(RESULT) && !line.includes(FAILED))
    return { role: "user", blocks: [{ type: "tool_result", line }], time: Number.NaN };
  try {
    const { type, message, timestamp, isSidechain, isMeta, isCompactSummary } = JSON.parse(line.toString().trim());
    const role = type ?? message.role;
    if ((isSidechain && !isSubagent) || isMeta || isCompactSummary || (role !== "user" && role !== "assistant"))
      return undefined;
    const blocks = typeof message.content === "string" ? [{ type: "text", text: message.content }] : message.content;
    return { role, blocks: blocks.filter(Boolean), time: Date.parse(timestamp) };
  } catch {
    return undefined;
  }
}

/** The turn's entries, newest first. A tool result has the user's role too, but only a prompt starts a turn. */
export function* turnFromEnd(path: string, isSubagent: boolean): Generator<Entry> {
  let lines = 0;
  for (const line of linesFromEnd(path)) {
    if (++lines > MOST_LINES) return;
    const entry = entryOf(line, isSubagent);
    if (entry?.role === "user" && !entry.blocks.some((block) => block.type === "tool_result")) return;
    if (entry) yield entry;
  }
}

/** The assistant's text since its last tool call. */
export function finalMessage(path: string, isSubagent: boolean): string {
  const texts: string[] = [];
  for (const { role, blocks } of turnFromEnd(path, isSubagent)) {
    const lastCall = blocks.findLastIndex((block) => block.type === "tool_use");
    if (role === "assistant") texts.unshift(...blocks.slice(lastCall + 1).map((block) => block.text ?? ""));
    if (role === "user" || lastCall !== -1) break;
  }
  return texts.join("\n");
}

/** A subagent may hand its report back by a tool, and its last message then lacks it. */
export function handedBack(path: string): string {
  for (const { blocks } of turnFromEnd(path, true)) {
    const call = blocks.findLast((block) => block.type === "tool_use");
    if (call) return call.name === "SubagentHandback" ? String(call.input?.message ?? "") : "";
  }
  return "";
}

/** A call's shell command, or nothing. */
export function commandOf({ input }: Block): string {
  return typeof input?.command === "string" ? input.command : "";
}

export function isEdit(call: Block): boolean {
  if (/^(Edit|MultiEdit|Write|NotebookEdit)$/.test(call.name ?? "")) return true;
  return /\b(?:(?:sed|perl) -\w*i|git (?:apply|checkout|restore|stash|reset|merge|rebase|pull)|patch|mv|rm|cp)\b|(?<![=-])> ?[\w./-]+\.(?!log|txt|out)\w/.test(
    commandOf(call),
  );
}
