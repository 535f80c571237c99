import type { Runner } from "../runner.ts";
import { detection } from "./detect.ts";
import { readScript } from "./script.ts";

export const deno = {
  name: "deno",
  title: "Deno",
  usage: "deno test FILE",
  detection,
  readScript,
  filterFlags: ["--filter", "--ignore"],
  whatToInstall: async ({ cwd }) => ((await import("./locate.ts")).findDeno(cwd) ? undefined : "Install Deno 2."),
  collect: async (launch) => (await import("./collect/invocation.ts")).prepareInvocation(launch),
  mutate: async (sandbox) => (await import("./mutate/engine.ts")).openEngine(sandbox),
  setup: async () => (await import("./setup.ts")).setup,
} as const satisfies Runner;
