import { readSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf } from "../../model/errors.ts";
import { decodeText } from "../../system/text.ts";
import { type Fields, type HookName, isFields, textIn } from "./dialects/dialect.ts";
import { textsOf } from "./dialects/tools.ts";

/** Exit 0 allows and exit 2 blocks, with the reason on standard error. Some agents need it said in JSON as well. */
export interface Reply {
  status: number;
  stdout?: object;
  stderr?: string;
}

/** The caller's pipe may not block, and have nothing in it yet, or no room. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

export function readStandardInput(): string {
  const chunks: Buffer[] = [];
  for (let length = 1; length > 0; ) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    length = whenReady(() => readSync(0, chunk));
    chunks.push(chunk.subarray(0, length));
  }
  return decodeText(Buffer.concat(chunks));
}

function writeLine(file: number, text: string): void {
  const bytes = Buffer.from(`${text}\n`);
  for (let at = 0; at < bytes.length; ) at += whenReady(() => writeSync(file, bytes, at));
}

/** Where the agent stands first, and then the folders that it or we were started in. */
export function foldersOf(input: Fields, projects: readonly string[]): string[] {
  return [...textsOf(textIn(input, "cwd")), ...textsOf(input.workspace_roots), ...projects].map((each) =>
    resolve(each),
  );
}

export function projectsFrom(root: string | undefined): string[] {
  return [root, process.env.CLAUDE_PROJECT_DIR, "."].flatMap((folder) => (folder ? resolve(folder) : []));
}

export function parseInput(text: string): Fields {
  const input: unknown = JSON.parse(text);
  if (!isFields(input)) throw new Error("it is not a JSON object");
  return input;
}

export const blocked = (reason: string): string => `Blocked by Proofline: ${reason}`;

export const unchecked = (name: HookName, error: unknown): string =>
  `proofline hook ${name}: cannot check this input: ${messageOf(error)}`;

/** Gives the exit code. */
export function send({ status, stdout, stderr }: Reply): number {
  if (stdout) writeLine(1, JSON.stringify(stdout));
  if (stderr) writeLine(2, stderr);
  return status;
}
