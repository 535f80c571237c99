// Timers, requests and sockets that a test has under way. They tell what a test that timed out was waiting for, and
// which ended test may be behind work that happens later.
//
// AsyncLocalStorage would be exact, but before Node 24 it puts enumerable symbols on every promise, which changes
// snapshots and deep equality.
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers";
import timerPromises from "node:timers/promises";
import type { Timeout } from "../../model/test-evidence.ts";
import { now } from "./real-time.ts";

interface Timer {
  due: number;
  repeats: boolean;
  /** Node's own handle, where there is one. `_destroyed` is true once it has fired or was cleared. */
  handle?: { _destroyed?: boolean; hasRef?(): boolean };
}

export interface Leftovers {
  timers: Timer[];
  /** Requests that were under way when the test ended. */
  requests: boolean;
  /** Forgets what is over, and tells whether anything is left. */
  stillPending(): boolean;
}

const REQUEST = /Req|FileHandleClose/;
const SOCKET = /^(TCPSocket|TCP|TLS|UDP|Pipe|Connect|Process)(Wrap)?$/i;
const MOST_TIMERS = 1000;
const activeResources = process.getActiveResourcesInfo?.bind(process) ?? ((): string[] => []);
const count = (resources: string[], kind: RegExp): number => resources.filter((each) => kind.test(each)).length;

const isOver = ({ handle, due, repeats }: Timer): boolean => handle?._destroyed ?? (!repeats && due + 50 < now());

export function mayBeRunning({ timers, requests }: Leftovers): boolean {
  return requests || timers.some(({ due }) => due - 2 <= now());
}

/** Lists that new timers are added to: those of the running tests, and of the ended ones that may be running. */
const running = new Set<Pending>();
const left = new Set<Leftovers>();

export class Pending {
  timers: Timer[] = [];
  readonly #before = activeResources();

  constructor() {
    running.add(this);
  }

  waitsFor(hasFakeTimers: boolean): Timeout["kind"] {
    if (count(activeResources(), SOCKET) > count(this.#before, SOCKET)) return "open-socket";
    const isTiming = this.timers.some((timer) => !isOver(timer) && timer.handle?.hasRef?.() !== false);
    return isTiming || hasFakeTimers ? "pending-timer" : "never-settles";
  }

  /** What the test leaves under way as it ends, if anything. */
  end(): Leftovers | undefined {
    running.delete(this);
    const hasRequests = (): boolean => count(activeResources(), REQUEST) > count(this.#before, REQUEST);
    const leftovers: Leftovers = {
      timers: this.timers,
      requests: hasRequests(),
      stillPending() {
        this.timers = this.timers.filter((timer) => !isOver(timer));
        this.requests &&= hasRequests();
        const pending = this.requests || this.timers.length > 0;
        if (pending) left.add(this);
        else left.delete(this);
        return pending;
      },
    };
    return leftovers.stillPending() ? leftovers : undefined;
  }
}

export function forgetPending(): void {
  running.clear();
  left.clear();
}

function note(timer: Timer): void {
  for (const owner of [...running, ...[...left].filter(mayBeRunning)]) {
    if (owner.timers.length >= MOST_TIMERS)
      owner.timers = owner.timers.filter((each) => !isOver(each)).slice(-MOST_TIMERS / 2);
    owner.timers.push(timer);
  }
}

/** A proxy keeps the function's name and properties, which `util.promisify` and fake clocks look at. */
function watchCalls(host: object, name: string, delayAt: number): void {
  const original = Reflect.get(host, name) as (...args: unknown[]) => unknown;
  if (typeof original !== "function") return;
  const apply = (target: typeof original, self: unknown, args: unknown[]): unknown => {
    const result = Reflect.apply(target, self, args);
    const delay = typeof args[delayAt] === "number" ? args[delayAt] : 0;
    const handle =
      typeof result === "object" && result && "_destroyed" in result ? (result as Timer["handle"]) : undefined;
    note({ due: now() + (delay || 0), repeats: name === "setInterval" && handle !== undefined, handle });
    return result;
  };
  Reflect.set(host, name, new Proxy(original, { apply }));
}

export function watchTimers(): void {
  for (const [name, delayAt] of [
    ["setTimeout", 1],
    ["setInterval", 1],
    ["setImmediate", -1],
  ] as const) {
    const isNodes = globalThis[name] === timers[name];
    watchCalls(globalThis, name, delayAt);
    if (isNodes) Reflect.set(timers, name, globalThis[name]);
  }
  watchCalls(timerPromises, "setTimeout", 0);
  syncBuiltinESMExports();
}
