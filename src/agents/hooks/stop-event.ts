import { existsSync } from "node:fs";
import { homedir } from "node:os";
import type { HookInput } from "./answer.ts";
import type { StopEvent } from "./events.ts";

export function stopEventOf(input: HookInput, projects: readonly string[]): StopEvent {
  const { transcript_path: given, last_assistant_message: message, cwd } = input;
  const path = typeof given === "string" ? given.replace(/^~(?=[/\\])/, () => homedir()) : undefined;
  return {
    folders: typeof cwd === "string" ? [cwd, ...projects] : [...projects],
    message: typeof message === "string" ? message : undefined,
    transcript: path && existsSync(path) ? path : undefined,
    backgroundTasks: Array.isArray(input.background_tasks) ? input.background_tasks : undefined,
    scheduled: Array.isArray(input.session_crons) ? input.session_crons : undefined,
    isSubagent: input.hook_event_name === "SubagentStop",
    isRepeat: input.stop_hook_active === true,
  };
}
