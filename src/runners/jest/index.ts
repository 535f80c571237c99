import type { Runner } from "../runner.ts";
import { detection } from "./detect.ts";
import { readScript } from "./script.ts";

export const jest = {
  name: "jest",
  title: "Jest",
  detection,
  readScript,
  collect: async (launch) => (await import("./collect/invocation.ts")).prepareInvocation(launch),
  mutate: async (sandbox) => (await import("./mutate/engine.ts")).openEngine(sandbox),
  setup: async () => (await import("./setup.ts")).setup,
} as const satisfies Runner;
