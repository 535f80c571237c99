// Wakes what waits on this instance at once. A change by another instance is found when the wait runs out.

import type { Service } from "../service.ts";

export type Topic = "queue" | "progress" | "approval" | `log ${string}`;

export function notify(service: Service, topic: Topic): void {
  service.events.emit(topic);
}

export interface Waiting {
  /** Default: until shutdown. */
  seconds?: number;
  /** The longest pause between two looks, in milliseconds. */
  pause?: number;
  signal?: AbortSignal;
}

/** Calls `look` now and after each notification, until it finds something. Undefined where the wait ended first. */
export async function pollUntil<Found>(
  service: Service,
  topic: Topic,
  { seconds = Infinity, pause = 1000, signal }: Waiting,
  look: () => Promise<Found | undefined>,
): Promise<Found | undefined> {
  const { events } = service;
  const stopping = service.stopping.signal;
  const deadline = Date.now() + seconds * 1000;
  while (!stopping.aborted && !signal?.aborted) {
    let wake = (): void => {};
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    // Listening starts before the look, so that a notification during it is not lost.
    events.once(topic, wake);
    stopping.addEventListener("abort", wake);
    const timer = setTimeout(wake, Math.min(pause, deadline - Date.now()));
    try {
      const found = await look();
      if (found !== undefined || Date.now() >= deadline) return found;
      await woken;
    } finally {
      clearTimeout(timer);
      events.off(topic, wake);
      stopping.removeEventListener("abort", wake);
    }
  }
  return undefined;
}
