// One run's part of the log: what it has done so far, and the means to add to it.
import { randomUUID } from "node:crypto";
import type { AgentEvent, Entry, Listener } from "./events.ts";
import type { Log } from "./log.ts";

type Keyed = Extract<Entry, { key: string }>;

export const isWithin = (key: string): boolean => /\?\d+$/.test(key);

/** For a question that comes up during a task or a gate. Its reply is never replayed. */
export const keyWithin = ({ events }: Journal, key: string): string => `${key}?${events.length}`;

export interface Journal {
  id: string;
  resumed: boolean;
  /** All of this run's, those from before it was resumed included. */
  events: readonly AgentEvent[];
  record(entry: Entry): void;
  /** The last such event from before the run was resumed. */
  recall<Type extends Keyed["type"]>(type: Type, key: string): Extract<Keyed, { type: Type }> | undefined;
}

/** Goes on with the last run of the same identity, unless that one ended or `fresh` is set. */
export function openJournal(
  log: Log,
  start: Extract<Entry, { type: "start" }>,
  { fresh = false, listeners = [] }: { fresh?: boolean; listeners?: readonly Listener[] },
): Journal {
  const last = log.earlier.findLast((event) => event.type === "start" && event.identity === start.identity);
  const its = log.earlier.filter(({ run }) => run === last?.run);
  const hasEnded = its.some(({ type }) => type === "end");
  const hasWork = its.some(
    (event) => event.type === "answer" || event.type === "note" || (event.type === "reply" && !isWithin(event.key)),
  );
  // Where neither an agent nor a person has done anything yet, to resume could only bring stale facts.
  const resumed = last !== undefined && !fresh && !hasEnded && hasWork;
  const id = resumed ? last.run : randomUUID();
  const events = resumed ? its : [];
  const done = new Map<string, AgentEvent>();
  /** Once a task is given again, all that followed its first answer is about other work. */
  function forgetSinceAnswer(key: string): void {
    if (!done.has(`answer ${key}`)) return;
    const names = [...done.keys()];
    for (const name of names.slice(names.indexOf(`answer ${key}`))) done.delete(name);
  }
  for (const event of events) {
    if (event.type === "prompt") forgetSinceAnswer(event.key);
    else if ("key" in event) done.set(`${event.type} ${event.key}`, event);
  }

  function record(entry: Entry): void {
    const event = { ...entry, run: id, at: new Date().toISOString() };
    log.append(event);
    if (entry.type === "prompt") forgetSinceAnswer(entry.key);
    if (entry.type === "reply") done.set(`reply ${entry.key}`, event);
    events.push(event);
    for (const listener of listeners) listener(event);
  }
  record(resumed ? { type: "resume" } : start);
  return { id, resumed, events, record, recall: (type, key) => done.get(`${type} ${key}`) as never };
}
