import { deno } from "./deno/index.ts";
import { jest } from "./jest/index.ts";
import { node } from "./node/index.ts";
import { vitest } from "./vitest/index.ts";

/** The only list of runners. Where a test file shows signs of two, the earlier has it. */
export const RUNNERS = [vitest, jest, deno, node] as const;

export type RunnerName = (typeof RUNNERS)[number]["name"];
