import type { Runner } from "../runner.ts";
import { detection } from "./detect.ts";
import { readScript } from "./script.ts";

export const node = {
  name: "node",
  title: "node:test",
  usage: "node --test FILE",
  detection,
  readScript,
  filterFlags: ["--test-name-pattern", "--test-skip-pattern", "--test-only", "--test-shard", "--test-rerun-failures"],
  collect: async (launch) => (await import("./collect/invocation.ts")).prepareInvocation(launch),
  hasNodeCounters: true,
  mutate: async (sandbox) => (await import("./mutate/engine.ts")).openEngine(sandbox),
  setup: async () => (await import("./setup.ts")).setup,
} as const satisfies Runner;
