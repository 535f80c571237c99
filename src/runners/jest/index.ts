import { packageToInstall } from "../installed.ts";
import type { Runner } from "../runner.ts";
import { detection } from "./detect.ts";
import { readScript } from "./script.ts";

export const jest = {
  name: "jest",
  title: "Jest",
  usage: "npx jest FILE",
  detection,
  readScript,
  filterFlags: [
    ...["-t", "--testNamePattern", "--testPathPattern", "--testPathPatterns", "--testPathIgnorePatterns"],
    ...["--testMatch", "--testRegex", "--roots", "--projects", "--selectProjects"],
    ...["--ignoreProjects", "--filter", "--shard", "-o", "--onlyChanged"],
    ...["-f", "--onlyFailures", "--changedSince", "--lastCommit", "--findRelatedTests"],
  ],
  whatToInstall: ({ cwd }) => packageToInstall(cwd, "jest"),
  collect: async (launch) => (await import("./collect/invocation.ts")).prepareInvocation(launch),
  mutate: async (sandbox) => (await import("./mutate/engine.ts")).openEngine(sandbox),
  setup: async () => (await import("./setup.ts")).setup,
} as const satisfies Runner;
