import { readSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf } from "../../model/errors.ts";
import { decodeText } from "../../system/text.ts";

export type HookName = "pre-tool" | "stop";
export type HookInput = Record<string, unknown>;
/** Gives the reason for a refusal, or undefined. */
type Check = (input: HookInput, projects: readonly string[]) => string | undefined;

function readStandardInput(): string {
  const chunks: Buffer[] = [];
  for (let length = 1; length > 0; ) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    try {
      length = readSync(0, chunk);
      chunks.push(chunk.subarray(0, length));
    } catch (error) {
      // The caller's pipe does not block, and has nothing in it yet.
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
  return decodeText(Buffer.concat(chunks));
}

/** Reads the hook's JSON, and gives the exit code. Claude Code blocks on 2 alone, and shows the agent standard error. */
export function answerHook(name: HookName, check: Check, root?: string): number {
  try {
    const input: unknown = JSON.parse(readStandardInput());
    if (!input || typeof input !== "object" || Array.isArray(input)) throw new Error("it is not a JSON object");
    const projects = [root, process.env.CLAUDE_PROJECT_DIR, "."].flatMap((folder) => (folder ? resolve(folder) : []));
    const refusal = check(input as HookInput, projects);
    if (refusal) writeSync(2, `Blocked by Proofline: ${refusal}\n`);
    return refusal ? 2 : 0;
  } catch (error) {
    writeSync(2, `proofline hook ${name}: cannot check this input: ${messageOf(error)}\n`);
    // A tool call that cannot be checked must not run. But to refuse every stop would keep the agent in a loop.
    return name === "stop" ? 1 : 2;
  }
}
