// Whether an agent has grounds to say that something is still running.
import type { StopEvent } from "./events.ts";
import { type Block, commandOf, turnFromEnd } from "./transcript.ts";

const FRESH_MINUTES = 10;
const LOOKS =
  /(?:^|[;&|(\n]|\b(?:if|then|do|while|until|sudo) )\s*(?:ps|pgrep|pidof|pstree|top|jobs|lsof|tail|kill -0|kill -s 0|(?:docker|podman)(?: compose)? (?:ps|logs|top|inspect)|kubectl (?:get|logs)|systemctl (?:status|is-active)|gh (?:run (?:view|list|watch)|pr checks)|(?:cat|ls|test -[de]) \/proc\/\S+|cat \S+\.(?:log|out|output))(?!\S)/;
const WAITS = /\b(?:sleep \d|wait\b|tail --pid|gh run watch)/;

const unquoted = (call: Block): string => commandOf(call).replace(/"[^"]*"|'[^']*'/g, "…");

function isLook(call: Block): boolean {
  if (/^(BashOutput|TaskOutput)$/.test(call.name ?? "")) return true;
  if (call.name === "Read") return /\.(log|out|output)$/.test(String(call.input?.file_path));
  // In the background, its result has not been seen yet.
  return !call.input?.run_in_background && call.name !== "Monitor" && LOOKS.test(unquoted(call));
}

/** Only what wakes the agent again counts. A promise in the message schedules nothing. */
function isRecheck(call: Block): boolean {
  if (/^(ScheduleWakeup|CronCreate|Monitor)$/.test(call.name ?? "")) return call.input?.stop !== true;
  return call.input?.run_in_background === true && WAITS.test(unquoted(call));
}

/** The agent's program lists the task, and wakes the agent when it ends. A subagent finds itself on its parent's list. */
function hasLiveTask({ backgroundTasks = [], isSubagent }: StopEvent): boolean {
  return backgroundTasks.some((task) => {
    const { status = "running", type } = Object(task);
    return (status === "running" || status === "pending") && !(isSubagent && type === "subagent");
  });
}

export function missingForRunning(event: StopEvent): string[] {
  if (event.turnUnknown || hasLiveTask(event)) return [];
  const { transcript, isSubagent } = event;
  const failed = new Set<string | undefined>();
  let looked = false;
  let scheduled = false;
  let latest = Number.NaN;
  for (const { blocks, time } of transcript ? turnFromEnd(transcript, isSubagent) : []) {
    if (Number.isNaN(latest)) latest = time;
    for (const block of blocks) {
      if (block.is_error) failed.add(block.tool_use_id);
      if (block.type !== "tool_use" || (block.id !== undefined && failed.has(block.id))) continue;
      looked ||= isLook(block) && !(latest - time > FRESH_MINUTES * 60_000);
      scheduled ||= isRecheck(block);
    }
    if (looked && scheduled) break;
  }
  // Where Claude Code lists what is pending, two empty lists mean that the re-check was cancelled or is over.
  const pending = [event.scheduled, event.backgroundTasks];
  if (pending.every((list) => list?.length === 0)) scheduled = false;
  return [
    ...(looked ? [] : ["a fresh look at the process (ps -p PID, or its latest output)"]),
    // A subagent is not woken again. Its parent gets the report, and answers for the re-check.
    ...(scheduled || isSubagent
      ? []
      : ["a scheduled re-check (ScheduleWakeup, CronCreate, Monitor, or a background sleep and check)"]),
  ];
}
