import { packageToInstall } from "../installed.ts";
import type { Runner } from "../runner.ts";
import { detection } from "./detect.ts";
import { readScript } from "./script.ts";

export const mocha = {
  name: "mocha",
  title: "Mocha",
  usage: "npx mocha FILE",
  detection,
  readScript,
  filterFlags: ["-g", "--grep", "-f", "--fgrep", "--ignore", "--exclude", "--spec", "--extension"],
  whatToInstall: ({ cwd }) => packageToInstall(cwd, "mocha"),
  collect: async (launch) => (await import("./collect/invocation.ts")).prepareInvocation(launch),
  hasNodeCounters: true,
  mutate: async (sandbox) => (await import("./mutate/engine.ts")).openEngine(sandbox),
  setup: async () => (await import("./setup.ts")).setup,
} as const satisfies Runner;
