import type { Ref, TestEnd } from "../records.ts";
import { now } from "./real-time.ts";

const MOST_EVENTS = 20_000;
/** Stands for a call that is not recorded. */
export const NO_CALL = -1;

export function isTraced(pattern: string, file: string, name: string): boolean {
  const label = `${file} > ${name}`;
  try {
    return label.includes(pattern) || [name, label].some((text) => new RegExp(pattern).test(text));
  } catch {
    return false;
  }
}

let calls = 0;

/** The calls of one test, as raw events. */
export class Tracer {
  readonly trace: NonNullable<TestEnd["trace"]> = { events: [], callees: [], dropped: 0 };
  readonly #began = now();
  readonly #indexes = new Map<string, number>();
  readonly #open = new Map<number, number>();
  readonly #stack: number[] = [];

  #event(kind: 0 | 1, call: number, callee: number): void {
    this.trace.events.push([kind, call, callee, Math.round((now() - this.#began) * 1000)]);
  }

  /** A closure is part of its function, so it is a call of its own only where something else calls it. */
  enter(callee: Ref, isClosure: boolean): number {
    const index = this.#indexes.get(callee.join()) ?? this.trace.callees.push(callee) - 1;
    this.#indexes.set(callee.join(), index);
    if (isClosure && this.#open.get(this.#stack.at(-1) ?? NO_CALL) === index) return NO_CALL;
    if (this.trace.events.length >= MOST_EVENTS) {
      this.trace.dropped += 2;
      return NO_CALL;
    }
    const call = calls++;
    this.#open.set(call, index);
    this.#stack.push(call);
    this.#event(1, call, index);
    return call;
  }

  leave(call: number): void {
    const index = this.#open.get(call);
    if (index === undefined) return;
    this.#open.delete(call);
    this.#stack.splice(this.#stack.lastIndexOf(call), 1);
    this.#event(0, call, index);
  }
}
