// The product calls that are running now, under `--trace`. A call leaves this stack whenever it awaits or yields, so
// the one on top when another begins is its caller.
import type { RecordedCall, Ref } from "../records.ts";
import { apply } from "./built-ins.ts";
import { type Origin, readOrigin } from "./origin.ts";
import { STEP, type Step } from "./protocol.ts";
import type { Entry, Tracer } from "./trace.ts";

interface Call {
  entries: Entry[];
  isRunning: boolean;
  below?: Call;
  /** For a closure that counts as part of the call that runs it. */
  partOf?: Call;
}

let top: Call | undefined;

function resume(call: Call): void {
  if (call.isRunning) return;
  call.below = top;
  call.isRunning = true;
  top = call;
  for (const entry of call.entries) entry.tracer.note(entry, true);
}

function pause(call: Call): void {
  // Calls are left above it only where the engine's stack ran out as they ended.
  while (call.isRunning && top) {
    const last = top;
    for (const entry of last.entries) entry.tracer.note(entry, false);
    last.isRunning = false;
    top = last.below;
    last.below = undefined;
  }
}

function leave(call: Call): void {
  if (call.partOf) return;
  resume(call);
  for (const entry of call.entries) entry.tracer.finish(entry);
  pause(call);
}

/**
 * For a runner that starts a test or hook from inside `done()`. The calls that led to that `done` are still on the
 * engine's stack, and are the callers of nothing that `work` does.
 */
export function outsideCalls<Result>(work: () => Result): Result {
  const running: Call[] = [];
  for (let call = top; call; call = call.below) running.push(call);
  running.reverse();
  if (running[0]) pause(running[0]);
  try {
    return work();
  } finally {
    for (const call of running) resume(call);
  }
}

const idIn = (call: Call | undefined, tracer: Tracer): number | undefined =>
  call?.entries.find((entry) => entry.tracer === tracer)?.id;

function enter(callee: Ref, maker: Call | undefined, tracers: Tracer[], from: Step): Call {
  let origin: Origin | undefined;
  const describe = (tracer: Tracer): RecordedCall => {
    const caller = idIn(top, tracer);
    if (caller !== undefined) return { caller };
    origin ??= readOrigin(from);
    const madeBy = idIn(maker, tracer);
    if (madeBy !== undefined && origin.test !== "direct") return { caller: null, madeBy };
    // A call that is on top, and is not in this trace, began before the test did.
    const call: RecordedCall = { caller: origin.test && !top ? "test" : null };
    return tracer.isAlone() ? call : { ...call, shared: true, site: origin.site };
  };
  const entries = tracers.flatMap((tracer) => tracer.add(callee, () => describe(tracer)) ?? []);
  const call: Call = { entries, isRunning: false };
  resume(call);
  return call;
}

/**
 * `for await` and `yield*` pause where no code can be put, so the iterator is asked through a stand-in. That hands on
 * each result as it is, and has the same protocol, so the engine awaits just what it would have.
 */
function watchIterable(call: Call, value: unknown, isAsync: boolean): unknown {
  const iterable = value as Record<symbol, unknown> | undefined;
  const openAsync = isAsync ? iterable?.[Symbol.asyncIterator] : undefined;
  const open = openAsync ?? iterable?.[Symbol.iterator];
  if (typeof open !== "function") return value;
  const standIn = (): unknown => {
    const iterator = apply(open, iterable, []);
    if (Object(iterator) !== iterator) return iterator;
    const watched = (method: unknown): unknown =>
      typeof method !== "function"
        ? method
        : (...args: unknown[]): unknown => {
            resume(call);
            try {
              return apply(method, iterator, args);
            } finally {
              pause(call);
            }
          };
    return {
      next: watched(iterator.next),
      get throw() {
        return watched(iterator.throw);
      },
      get return() {
        const method = iterator.return;
        // Closing a plain iterator is awaited even where it has nothing to close.
        if (!method) pause(call);
        return watched(method);
      },
    };
  };
  return { [openAsync ? Symbol.asyncIterator : Symbol.iterator]: standIn };
}

/** What the module with this key reports its calls to. `tracers` gives those of the tests at work. */
export function stepsFor(key: string, tracers: () => Tracer[]): Step {
  const step: Step = (kind, given, value) => {
    const call = given as Call;
    if (kind === STEP.enter || kind === STEP.enterPart) {
      const maker = (given as Call | undefined)?.partOf ?? (given as Call | undefined);
      if (kind === STEP.enterPart && maker && maker === top) return { entries: [], isRunning: false, partOf: maker };
      return enter([key, value as number], maker, tracers(), step);
    }
    if (kind === STEP.leave) leave(call);
    else if (kind === STEP.pause) pause(call);
    else if (kind === STEP.resume) resume(call);
    else return watchIterable(call, value, kind === STEP.iterateAsync);
    return value;
  };
  return step;
}
