import type { RunnerName } from "../model/words.ts";
import { jest } from "./jest/adapter.ts";
import { node } from "./node/adapter.ts";
import type { Runner } from "./runner.ts";
import { vitest } from "./vitest/adapter.ts";

export const ADAPTERS: Partial<Record<RunnerName, Runner>> = {
  vitest,
  jest,
  node,
};
