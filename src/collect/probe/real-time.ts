// Taken when the probe loads, before any test can put a fake clock in their place.
import { performance } from "node:perf_hooks";
import timers from "node:timers";

export const now: () => number = performance.now.bind(performance);
export const { setImmediate } = timers;
