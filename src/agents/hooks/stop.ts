import { existsSync, realpathSync } from "node:fs";
import { foldersUpFrom } from "../../system/paths.ts";
import { claimsIn } from "./claims.ts";
import type { StopEvent } from "./events.ts";
import { changedSince, readVerdict } from "./last-verdict.ts";
import { type Block, finalMessage, turnFromEnd } from "./transcript.ts";

const FRESH_MINUTES = 10;
const LOOKS =
  /(?:^|[;&|(\n]|\b(?:if|then|do|while|until|sudo) )\s*(?:ps|pgrep|pidof|pstree|top|jobs|lsof|tail|kill -0|kill -s 0|(?:docker|podman)(?: compose)? (?:ps|logs|top|inspect)|kubectl (?:get|logs)|systemctl (?:status|is-active)|gh (?:run (?:view|list|watch)|pr checks)|(?:cat|ls|test -[de]) \/proc\/\S+|cat \S+\.(?:log|out|output))(?!\S)/;
const WAITS = /\b(?:sleep \d|wait\b|tail --pid|gh run watch)/;

function commandOf({ input }: Block): string {
  return typeof input?.command === "string" ? input.command.replace(/"[^"]*"|'[^']*'/g, "…") : "";
}

function isLook(call: Block): boolean {
  if (/^(BashOutput|TaskOutput)$/.test(call.name ?? "")) return true;
  if (call.name === "Read") return /\.(log|out|output)$/.test(String(call.input?.file_path));
  // In the background, its result has not been seen yet.
  return !call.input?.run_in_background && call.name !== "Monitor" && LOOKS.test(commandOf(call));
}

/** Only what wakes the agent again counts. A promise in the message schedules nothing. */
function isRecheck(call: Block): boolean {
  if (/^(ScheduleWakeup|CronCreate|Monitor)$/.test(call.name ?? "")) return call.input?.stop !== true;
  return call.input?.run_in_background === true && WAITS.test(commandOf(call));
}

function missingForRunning(event: StopEvent): string[] {
  const { transcript } = event;
  const failed = new Set<string | undefined>();
  let looked = false;
  let scheduled = false;
  let latest = Number.NaN;
  for (const { blocks, time } of transcript ? turnFromEnd(transcript) : []) {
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
    ...(scheduled
      ? []
      : ["a scheduled re-check (ScheduleWakeup, CronCreate, Monitor, or a background sleep and check)"]),
  ];
}

function whyNoPass(folders: readonly string[]): string | undefined {
  for (const root of folders.filter(existsSync).flatMap((folder) => foldersUpFrom(realpathSync.native(folder)))) {
    const last = readVerdict(root);
    // Above a checkout's top, a verdict would be about another tree.
    if (!last && existsSync(`${root}/.git`)) break;
    if (!last) continue;
    if (last.verdict !== "PASS") return `the last verdict is ${last.verdict}`;
    const path = changedSince(root, last);
    return path && `${path} changed after the last PASS`;
  }
  return "no run of the whole suite has passed on this tree";
}

/** Why the agent may not end its turn with this message, or undefined. */
export function stop(event: StopEvent): string | undefined {
  if (event.isRepeat) return undefined;
  const { message, transcript } = event;
  // The transcript may lag behind, so the message in the input comes first.
  const claims = claimsIn(message ?? (transcript ? finalMessage(transcript) : ""));
  const refusals: string[] = [];
  const noPass = claims.testsPass && whyNoPass(event.folders);
  if (noPass) {
    refusals.push(
      `you wrote "${claims.testsPass}", but ${noPass}. Run proofline run (or proofline verify) and report its verdict, or say that the tests were not run.`,
    );
  }
  const missing = claims.stillRunning ? missingForRunning(event) : [];
  if (missing.length > 0) {
    refusals.push(
      `you wrote "${claims.stillRunning}", but this turn lacks ${missing.join(" and ")}. Do that now, or wait for it to end.`,
    );
  }
  return refusals.join("\n") || undefined;
}
