import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { RunOptions } from "../../src/agents/engine/run.ts";
import { processTree } from "../../src/system/process-tree.ts";

export const ACP_AGENT = `"${process.execPath}" "${fileURLToPath(new URL("acp-agent.mjs", import.meta.url))}"`;

/** Its agent `sh` runs its prompt as a shell script. */
export function runOptions(root: string, more: Partial<RunOptions> = {}): RunOptions {
  const out = join(root, "reports/proofline");
  return { root, out, recipe: "test", inputs: {}, agents: { sh: { command: "sh" } }, ...more };
}

export function eventsIn(root: string): Record<string, unknown>[] {
  const lines = readFileSync(join(root, "reports/proofline/agent/events.jsonl"), "utf8").trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** Of the ids in this file, those of processes that still run. One that only waits to be collected does not. */
export function stillRunning(file: string): string[] {
  return readFileSync(file, "utf8")
    .trim()
    .split(/\s+/)
    .filter((pid) => processTree(Number(pid)).length > 0);
}
