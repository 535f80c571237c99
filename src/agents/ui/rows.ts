// A run's events in a person's words.
import type { Action } from "../../model/opinion.ts";
import { listSome, plural } from "../../model/phrases.ts";
import type { AgentEvent } from "../engine/events.ts";
import { documentsOf } from "../engine/person.ts";
import type { Body, Row } from "./view.ts";

type Words = Pick<Row, "label" | "tone" | "text" | "opens">;

const LONGEST_ROW = 240;
const LONGEST_BODY = 200_000;
const MOST_ACTIVITIES = 8;
const TONES: Record<string, Row["tone"]> = { PASS: "good", FAIL: "bad", INCONCLUSIVE: "warn", "no-sandbox": "warn" };

/** Facts are a recipe's own, but these are the names that ours give to what stands against the work. */
function objectionIn(facts: unknown): string | undefined {
  const { objections, faults } = (facts ?? {}) as Record<string, (string | { message?: string })[] | undefined>;
  const first = (objections ?? faults)?.[0];
  return typeof first === "string" ? first : first?.message;
}

function wordsFor(event: AgentEvent): Words | undefined {
  switch (event.type) {
    case "start":
      return { label: "Started", text: `With ${Object.keys(event.agents).join(", ")}` };
    case "resume":
      return { label: "Resumed", text: "Finished work is not done again" };
    case "stop":
      return { label: "Stopped", tone: "warn", text: event.reason };
    case "end":
      return { label: "Finished", text: "The run has ended" };
    case "prompt": {
      const notes = event.notes ? `, with ${plural(event.notes.length, "note")} of yours` : "";
      return { label: "Task", text: `Given to the ${event.agent}${notes}`, opens: true };
    }
    case "answer": {
      if (event.failure) return { label: "No answer", tone: "bad", text: event.failure, opens: true };
      const changed = listSome(event.changes.map(({ path }) => path)) || "no file";
      return { label: "Answer", text: `The ${event.agent} changed ${changed}`, opens: true };
    }
    case "gate":
      return event.passed
        ? { label: "Passed", tone: "good", text: "Proofline's check passed", opens: true }
        : { label: "Failed", tone: "bad", text: objectionIn(event.facts) ?? "Proofline's check failed", opens: true };
    case "decision":
      // One with no reason only repeats the check or the reply before it.
      return event.reason
        ? { label: "Decision", tone: TONES[event.decision], text: `${event.decision}: ${event.reason}` }
        : undefined;
    case "question":
      return { label: "Question", tone: "warn", text: event.text, opens: true };
    case "reply": {
      const notes = event.notes ? `, with ${plural(event.notes.length, "note")}` : "";
      const text = `${event.answer}${notes}${event.note ? `: ${event.note}` : ""}`;
      return { label: event.by === "person" ? "You" : "By default", text };
    }
    case "note":
      return { label: "You", text: event.text };
    case "permission":
      return event.allowed ? undefined : { label: "Refused", tone: "warn", text: event.title };
    default:
      return undefined;
  }
}

/** A critic's, with what it was shown. */
function browserActionIn(event: AgentEvent): (Action & { text: string }) | undefined {
  return event.type === "step" && /\/browser-\d+$/.test(event.key) ? (event.value as never) : undefined;
}

function activityIn(event: AgentEvent): Words | undefined {
  const action = browserActionIn(event);
  if (action) return { label: "Browser", text: `${action.tool} ${action.input}`, opens: true };
  if (event.type === "tool" && event.title) return { label: "Tool", text: event.title, opens: true };
  if (event.type === "message") return { label: "Agent says", text: event.text, opens: true };
  if (event.type !== "file") return undefined;
  return { label: event.allowed ? "File" : "Refused", text: `${event.action} ${event.path}` };
}

/** The oldest first. Of what an agent does on the way, only the last few things in the latest task are shown. */
export function rowsOf(events: readonly AgentEvent[]): Row[] {
  const latest = events.findLastIndex(({ type }) => type === "prompt");
  const rows: Row[] = [];
  let activities = 0;
  for (let index = events.length - 1; index >= 0; index--) {
    const event = events[index] as AgentEvent;
    const activity = index > latest && activities < MOST_ACTIVITIES ? activityIn(event) : undefined;
    if (activity) activities++;
    const words = activity ?? wordsFor(event);
    if (!words) continue;
    const text = words.text.length > LONGEST_ROW ? `${words.text.slice(0, LONGEST_ROW)}…` : words.text;
    rows.push({
      ...words,
      text,
      index,
      at: event.at,
      key: "key" in event ? event.key.replace(/\?\d+$/, "") : undefined,
    });
  }
  return rows.reverse();
}

function textOf(event: AgentEvent): string {
  if (event.type === "gate") return JSON.stringify(event.facts ?? null, null, 2);
  if (event.type === "tool") return [event.input, event.output].filter(Boolean).join("\n\n");
  return "text" in event ? event.text : (browserActionIn(event)?.text ?? "");
}

export function bodyOf(event: AgentEvent): Body {
  const text = textOf(event);
  return {
    text: text.length > LONGEST_BODY ? `${text.slice(0, LONGEST_BODY)}\n… The rest is in the log.` : text,
    documents: event.type === "question" ? documentsOf(event) : undefined,
  };
}
