// What `agent/events.jsonl` holds. A reader skips a type that it does not know.
import type { Agent } from "../../model/agent-config.ts";
import type { Stop } from "../../model/words.ts";
import type { Document, Question, Reply } from "./person.ts";
import type { Change } from "./workspace/snapshots.ts";

/** What came of one task. */
export interface Turn {
  /** What the agent said. It is a claim, and never a fact. */
  text: string;
  /** Why it did not finish, such as a crash. Its changes have then been undone. */
  failure?: string;
  /** What it did to the workspace in this task, by our own comparison. */
  changes: Change[];
}

export interface Gate<Facts = unknown> {
  passed: boolean;
  /** What we saw, for the next prompt. It must survive JSON. */
  facts: Facts;
}

/** What an agent reports while it works. */
export type Activity =
  | { type: "tool"; id: string; title?: string; kind?: string; status?: string; input?: string; output?: string }
  | { type: "message"; kind: "text" | "thought" | "plan" | "stderr"; text: string }
  | { type: "permission"; id: string; title: string; allowed: boolean }
  | { type: "file"; action: "read" | "write"; path: string; allowed: boolean };

export type Entry =
  | { type: "start"; recipe: string; identity: string; inputs: unknown; agents: Record<string, Agent> }
  | { type: "resume" }
  | { type: "stop"; stop: Stop | null; reason: string }
  | { type: "end" }
  | { type: "step"; key: string; value?: unknown }
  | ({ type: "document"; key: string } & Document)
  | { type: "note"; id: string; text: string }
  /** `notes` has the ids of a person's notes that are in the text. */
  | { type: "prompt"; key: string; agent: string; text: string; notes?: string[] }
  | ({ key: string } & Activity)
  | ({ type: "answer"; key: string; agent: string; seconds: number } & Turn)
  | ({ type: "gate"; key: string; tree: string; seconds: number } & Gate)
  | { type: "decision"; key: string; decision: string; reason?: string }
  | ({ type: "question"; key: string } & Question)
  | ({ type: "reply"; key: string; by: "person" | "default" } & Reply);

/** `run` is the same for all events of a run, also after it was resumed. */
export type AgentEvent = Entry & { run: string; at: string };
export type Listener = (event: AgentEvent) => void;
