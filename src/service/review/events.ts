// Wakes what waits on this instance at once. A change by another instance is found when the wait runs out.
import { EventEmitter, setMaxListeners } from "node:events";
import type { Service } from "../service.ts";

export type Topic = "queue" | "progress" | "approval" | `log ${string}`;

const emitters = new WeakMap<Service, EventEmitter>();

function emitterFor(service: Service): EventEmitter {
  const emitter = emitters.get(service) ?? new EventEmitter().setMaxListeners(0);
  if (!emitters.has(service)) setMaxListeners(0, service.stopping.signal);
  emitters.set(service, emitter);
  return emitter;
}

export function notify(service: Service, topic: Topic): void {
  emitterFor(service).emit(topic);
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
  const emitter = emitterFor(service);
  const stopping = service.stopping.signal;
  const deadline = Date.now() + seconds * 1000;
  while (!stopping.aborted && !signal?.aborted) {
    let wake = (): void => {};
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    // Listening starts before the look, so that a notification during it is not lost.
    emitter.once(topic, wake);
    stopping.addEventListener("abort", wake);
    const timer = setTimeout(wake, Math.min(pause, deadline - Date.now()));
    try {
      const found = await look();
      if (found !== undefined || Date.now() >= deadline) return found;
      await woken;
    } finally {
      clearTimeout(timer);
      emitter.off(topic, wake);
      stopping.removeEventListener("abort", wake);
    }
  }
  return undefined;
}
