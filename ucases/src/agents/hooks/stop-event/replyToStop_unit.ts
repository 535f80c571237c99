import { join } from "node:path";
import { expect, test } from "vitest";
import { replyToStop } from "../../../../../src/agents/hooks/stop-event.ts";
import { scratch } from "../../../../support/scratch.ts";

const CLAIM = "All tests pass.";
const jsonLines = (...lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const cwd = scratch({
  "src/a.js": "",
  "copilot.jsonl": jsonLines(
    { type: "assistant.message", data: { content: CLAIM } },
    { type: "hook.start", data: { hookType: "agentStop" } },
  ),
  "cursor.jsonl": jsonLines({ role: "assistant", message: { content: [{ type: "text", text: CLAIM }] } }),
});

const blocked = expect.stringContaining(CLAIM);
const exitTwo = { status: 2, stderr: blocked };
const followUp = { status: 0, stdout: { followup_message: blocked } };
const goOn = { status: 0, stdout: expect.objectContaining({ decision: "block", reason: blocked }) };
test.each<[object, object]>([
  [{ hook_event_name: "SubagentStop", last_assistant_message: CLAIM }, exitTwo],
  [{ turn_id: "t", last_assistant_message: CLAIM, transcript_path: null }, exitTwo],
  [{ hook_event_name: "AfterAgent", prompt_response: CLAIM }, exitTwo],
  [{ hook_event_name: "stop", loop_count: 0, transcript_path: join(cwd, "cursor.jsonl") }, followUp],
  [{ hook_event_name: "subagentStop", status: "completed", summary: CLAIM }, followUp],
  [{ hook_event_name: "subagentStop", status: "aborted", summary: CLAIM }, { status: 0 }],
  [{ hook_event_name: "subagentStop", loop_count: 1, summary: CLAIM }, { status: 0 }],
  [{ sessionId: "s", transcriptPath: join(cwd, "copilot.jsonl") }, goOn],
  [{ sessionId: "s", agentName: "task", response: CLAIM }, goOn],
])("a stop is answered in the way that its agent heeds (%#)", async (event, expected) => {
  const read = () => JSON.stringify({ cwd, ...event });
  expect(await replyToStop(read, [])).toEqual(expected);
});
