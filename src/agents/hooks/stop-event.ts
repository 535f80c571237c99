import { existsSync } from "node:fs";
import { answerHook, foldersOf } from "./answer.ts";
import { type Fields, textIn } from "./dialects/dialect.ts";
import { dialectOf } from "./dialects/index.ts";
import { pathFrom } from "./dialects/tools.ts";
import type { StopEvent } from "./events.ts";
import { stop } from "./stop.ts";

export function stopEventOf(input: Fields, projects: readonly string[]): StopEvent {
  const isSubagent = /^subagentStop$/i.test(`${input.hook_event_name}`);
  // The parent's transcript says nothing of a subagent's turn.
  const given = isSubagent
    ? textIn(input, "agent_transcript_path")
    : textIn(input, "transcript_path", "transcriptPath");
  const path = given && pathFrom(".", given);
  const { last_assistant_message: message } = input;
  return {
    folders: foldersOf(input, projects),
    message: typeof message === "string" ? message : undefined,
    sessionId: textIn(input, "session_id", "sessionId", "conversation_id"),
    turnUnknown: true,
    isSubagent,
    isRepeat: input.stop_hook_active === true,
    ...dialectOf(input).stopOf(input, path && existsSync(path) ? path : undefined),
  };
}

export function answerStop(root?: string): number {
  return answerHook("stop", (input, projects) => stop(stopEventOf(input, projects)), root);
}
