import type { Engine } from "../../../mutate/execute/engine.ts";
import { startHostedEngine } from "../../../mutate/execute/hosted-engine.ts";
import type { Sandbox } from "../../../mutate/execute/sandbox.ts";
import { distPath } from "../../../system/package-files.ts";

export function openEngine(sandbox: Sandbox): Promise<Engine> {
  return startHostedEngine(sandbox, {
    title: "Jest",
    script: distPath("runners/jest/mutate/host.entry.cjs"),
    reruns: false,
  });
}
