import type { RunnerName } from "../model/words.ts";
import { deno } from "./deno/adapter.ts";
import { jest } from "./jest/adapter.ts";
import { node } from "./node/adapter.ts";
import type { Runner } from "./runner.ts";
import { vitest } from "./vitest/adapter.ts";

export const ADAPTERS: Record<RunnerName, Runner> = {
  vitest,
  jest,
  node,
  deno,
};
