import type { RunnerName } from "../model/words.ts";
import { deno } from "./deno/collect/invocation.ts";
import { jest } from "./jest/collect/invocation.ts";
import { node } from "./node/collect/invocation.ts";
import type { Runner } from "./runner.ts";
import { vitest } from "./vitest/collect/invocation.ts";

export const ADAPTERS: Record<RunnerName, Runner> = {
  vitest,
  jest,
  node,
  deno,
};
