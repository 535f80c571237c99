import { existsSync } from "node:fs";
import {
  blocked,
  foldersOf,
  parseInput,
  projectsFrom,
  type Reply,
  readStandardInput,
  send,
  unchecked,
} from "./answer.ts";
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

export async function replyToStop(read: () => string, projects: readonly string[]): Promise<Reply> {
  try {
    const input = parseInput(read());
    const reason = await stop(stopEventOf(input, projects));
    if (reason === undefined) return { status: 0 };
    const stdout = dialectOf(input).refuseStop?.(blocked(reason));
    return stdout ? { status: 0, stdout } : { status: 2, stderr: blocked(reason) };
  } catch (error) {
    // To refuse every stop would keep the agent in a loop.
    return { status: 1, stderr: unchecked("stop", error) };
  }
}

/** Sets the exit code. */
export async function answerStop(root?: string): Promise<void> {
  process.exitCode = send(await replyToStop(readStandardInput, projectsFrom(root)));
}
