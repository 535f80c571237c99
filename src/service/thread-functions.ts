import * as coverage from "./coverage/threaded.ts";
import * as review from "./review/threaded.ts";
import type { Settings } from "./settings.ts";
import { openBlobs } from "./store/open-blobs.ts";
import { createLoader } from "./threads/loader.ts";
import type { Question, ThreadFunction } from "./threads/threads.ts";

const FUNCTIONS: Record<string, ThreadFunction<never, unknown>> = { ...coverage, ...review };

/** Calls a function by its name, in the thread that asks. */
export function createDispatcher(settings: Settings): (question: Question) => Promise<unknown> {
  const loader = createLoader(openBlobs(settings));
  return async ({ name, input }) => {
    const call = FUNCTIONS[name];
    if (!call) throw new Error(`${name} is not listed as a function of the working threads.`);
    return call(input as never, loader);
  };
}
