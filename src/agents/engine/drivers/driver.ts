// The seam between the engine and a way of talking to an agent. Each call starts a new process with a new context.
import type { Stop } from "../../../model/words.ts";
import type { WatchOptions } from "../../../system/watchdog.ts";
import type { Activity } from "../events.ts";
import type { Question } from "../person.ts";

/** A program that speaks MCP on its standard streams, or a server's address. */
export type McpServer =
  | { name: string; command: string; args?: string[]; env?: Record<string, string> }
  | { name: string; url: string; headers?: Record<string, string> };

export interface Call {
  /** A line for the system's shell. */
  command: string;
  prompt: string;
  /** The folder that the agent works in. */
  cwd: string;
  /** The folder that it must not leave: `cwd`, or one above. */
  top: string;
  mcpServers: readonly McpServer[];
  /** The kinds of tool that the user allows without being asked. */
  allow: readonly string[];
  limits: Pick<WatchOptions, "cap" | "stall" | "diagnosticsFile"> & { signal: AbortSignal };
  env: NodeJS.ProcessEnv;
  report(activity: Activity): void;
  /** Gives one of the question's choices. */
  ask(question: Question, signal: AbortSignal): Promise<string>;
}

export interface Said {
  text: string;
  failure?: string;
  stop: Stop | null;
}

/** When it settles, nothing is left running. It throws a UsageError where no later round could do better. */
export type Driver = (call: Call) => Promise<Said>;

/** Of an answer, only this many characters at its end are kept. */
export const LONGEST_ANSWER = 1 << 20;
