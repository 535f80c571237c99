// Which of a person's notes an agent has had. The log alone says so, and a resumed run finds the same.
import type { AgentEvent } from "./events.ts";
import type { Note } from "./person.ts";

export interface SentNote extends Note {
  /** The task whose prompt has it. */
  task?: { key: string; agent: string };
  /** The recipe's own prompt has it. */
  isPassedOn?: boolean;
  /** Only `revise` leads back to the one agent that may see it, and the answer was another. */
  isUnread?: boolean;
}

/** A task that failed or was cut short has done nothing about its notes, so they wait again. */
export function notesIn(events: readonly AgentEvent[]): SentNote[] {
  const notes = new Map<string, SentNote>();
  const unanswered = new Set<string>();
  const passesOn = new Set<string>();
  function release(key: string): void {
    for (const note of notes.values()) if (note.task?.key === key) note.task = undefined;
  }
  for (const event of events) {
    if (event.type === "note") notes.set(event.id, { id: event.id, text: event.text });
    if (event.type === "question" && event.passesOnNotes) passesOn.add(event.key);
    if (event.type === "reply")
      for (const note of event.notes ?? []) {
        const isPassedOn = passesOn.has(event.key);
        const isUnread = isPassedOn && note.onlyFor !== undefined && event.answer !== "revise";
        notes.set(note.id, { ...note, isPassedOn, ...(isUnread && { isUnread }) });
      }
    if (event.type === "prompt") {
      unanswered.add(event.key);
      for (const note of notes.values())
        if (event.notes?.includes(note.id)) note.task = { key: event.key, agent: event.agent };
    }
    if (event.type === "answer") {
      unanswered.delete(event.key);
      if (event.failure) release(event.key);
    }
    if (event.type === "resume" || event.type === "stop") for (const key of unanswered) release(key);
  }
  return [...notes.values()];
}

/** Comments on a whole answer that no prompt has followed, as after the last gate. */
export function lastComments(events: readonly AgentEvent[]): SentNote[] {
  const since = events.slice(events.findLastIndex(({ type }) => type === "prompt") + 1);
  return since.flatMap((event) => (event.type === "reply" && event.note ? { id: event.key, text: event.note } : []));
}

/** A task that is given again gets again what it had, as its first work is gone. */
export function notesFor(events: readonly AgentEvent[], key: string, agent: string): SentNote[] {
  return notesIn(events).filter(({ task, onlyFor = agent }) => onlyFor === agent && (task?.key ?? key) === key);
}
