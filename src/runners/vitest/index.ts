import { packageToInstall } from "../installed.ts";
import type { Runner } from "../runner.ts";
import { detection } from "./detect.ts";
import { readScript } from "./script.ts";

export const vitest = {
  name: "vitest",
  title: "Vitest",
  usage: "npx vitest run FILE",
  detection,
  readScript,
  filterFlags: [
    ...["-t", "--testNamePattern", "--project", "--tagsFilter", "--dir"],
    ...["--exclude", "--changed", "--shard", "--typecheck.only"],
  ],
  whatToInstall: ({ cwd }) => packageToInstall(cwd, "vitest"),
  collect: async (launch) => (await import("./collect/invocation.ts")).prepareInvocation(launch),
  canStandBy: true,
  mutate: async (sandbox) => (await import("./mutate/engine.ts")).openEngine(sandbox),
  setup: async () => (await import("./setup.ts")).setup,
} as const satisfies Runner;
