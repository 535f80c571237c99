// Wakes what waits on this instance at once. A change by another instance is found when the wait runs out.
import { EventEmitter, setMaxListeners } from "node:events";
import type { Service } from "../service.ts";

export type Topic = "queue" | "progress" | "approval" | `log ${string}`;

const bells = new WeakMap<Service, EventEmitter>();

function bellOf(service: Service): EventEmitter {
  const bell = bells.get(service) ?? new EventEmitter().setMaxListeners(0);
  if (!bells.has(service)) setMaxListeners(0, service.stopping.signal);
  bells.set(service, bell);
  return bell;
}

export function ring(service: Service, topic: Topic): void {
  bellOf(service).emit(topic);
}

export interface Waiting {
  /** Default: until shutdown. */
  seconds?: number;
  /** The longest pause between two looks, in milliseconds. */
  pause?: number;
  signal?: AbortSignal;
}

/** Calls `look` now and after each ring, until it finds something. Undefined where the wait ended first. */
export async function lookUntil<Found>(
  service: Service,
  topic: Topic,
  { seconds = Infinity, pause = 1000, signal }: Waiting,
  look: () => Promise<Found | undefined>,
): Promise<Found | undefined> {
  const [bell, stopping, deadline] = [bellOf(service), service.stopping.signal, Date.now() + seconds * 1000];
  while (!stopping.aborted && !signal?.aborted) {
    let wake = (): void => {};
    const rung = new Promise<void>((resolve) => {
      wake = resolve;
    });
    // Listening starts before the look, so that a ring during it is not lost.
    bell.once(topic, wake);
    stopping.addEventListener("abort", wake);
    const timer = setTimeout(wake, Math.min(pause, deadline - Date.now()));
    try {
      const found = await look();
      if (found !== undefined || Date.now() >= deadline) return found;
      await rung;
    } finally {
      clearTimeout(timer);
      bell.off(topic, wake);
      stopping.removeEventListener("abort", wake);
    }
  }
  return undefined;
}
