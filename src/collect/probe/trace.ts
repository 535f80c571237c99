import type { RecordedCall, RecordedTrace, Ref } from "../records.ts";
import { now } from "./real-time.ts";

const MOST_CALLS = 10_000;
const MOST_EVENTS = 60_000;

export function isTraced(pattern: string, file: string, name: string): boolean {
  const label = `${file} > ${name}`;
  try {
    return label.includes(pattern) || [name, label].some((text) => new RegExp(pattern).test(text));
  } catch {
    return false;
  }
}

/** One call in one test's trace. */
export interface Entry {
  tracer: Tracer;
  id: number;
  callee: number;
  /** Its latest event is an enter. */
  isOpen: boolean;
}

/** The calls of one test, as raw events. */
export class Tracer {
  readonly trace: RecordedTrace = { events: [], calls: [], callees: [], dropped: 0 };
  /** Whether no other test is at work, but for its own subtests. */
  readonly isAlone: () => boolean;
  #isOver = false;
  readonly #began = now();
  readonly #indexes = new Map<string, number>();

  constructor(isAlone: () => boolean) {
    this.isAlone = isAlone;
  }

  get #isFull(): boolean {
    return this.trace.calls.length >= MOST_CALLS || this.trace.events.length >= MOST_EVENTS;
  }

  /** Nothing comes back past the limit. */
  add(ref: Ref, describe: () => RecordedCall): Entry | undefined {
    const { calls, callees } = this.trace;
    if (this.#isFull) {
      this.trace.dropped += 2;
      return undefined;
    }
    const call = describe();
    const callee = this.#indexes.get(ref.join()) ?? callees.push(ref) - 1;
    this.#indexes.set(ref.join(), callee);
    call.unfinished = true;
    return { tracer: this, id: calls.push(call) - 1, callee, isOpen: false };
  }

  /** The call starts or stops running. */
  note(entry: Entry, isRunning: boolean): void {
    const { events } = this.trace;
    if (this.#isOver || entry.isOpen === isRunning) return;
    if (isRunning && events.length >= MOST_EVENTS) {
      this.trace.dropped += 2;
      return;
    }
    events.push([isRunning ? 1 : 0, entry.id, entry.callee, Math.round((now() - this.#began) * 1000)]);
    entry.isOpen = isRunning;
  }

  finish({ id, isOpen }: Entry): void {
    if (isOpen && !this.#isOver) delete this.trace.calls[id]?.unfinished;
  }

  end(): RecordedTrace {
    this.#isOver = true;
    return this.trace;
  }
}
