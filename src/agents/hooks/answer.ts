import { readSync, writeSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf } from "../../model/errors.ts";
import { decodeText } from "../../system/text.ts";
import { type Dialect, type Fields, type HookName, isFields, textIn } from "./dialects/dialect.ts";
import { dialectOf } from "./dialects/index.ts";
import { textsOf } from "./dialects/tools.ts";

/** The reason for a refusal, what to print for a narrowed call, or undefined. */
export type Outcome = string | object | undefined;
type Check = (input: Fields, projects: readonly string[]) => Outcome;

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

function readStandardInput(): string {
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

/** Exit 0 allows and exit 2 blocks, with the reason on standard error. Some agents need it said in JSON as well. */
export function replyTo(name: HookName, check: Check, read: () => string, projects: readonly string[]): Reply {
  let dialect: Dialect | undefined;
  try {
    const input: unknown = JSON.parse(read());
    if (!isFields(input)) throw new Error("it is not a JSON object");
    dialect = dialectOf(input);
    const outcome = check(input, projects);
    if (typeof outcome !== "string")
      return { status: 0, stdout: outcome ?? (name === "pre-tool" ? dialect.allow : undefined) };
    const reason = `Blocked by Proofline: ${outcome}`;
    if (name === "pre-tool") return { status: 2, stdout: dialect.block?.(reason), stderr: reason };
    return dialect.refuseStop ? { status: 0, stdout: dialect.refuseStop(reason) } : { status: 2, stderr: reason };
  } catch (error) {
    const reason = `proofline hook ${name}: cannot check this input: ${messageOf(error)}`;
    // A tool call that cannot be checked must not run. But to refuse every stop would keep the agent in a loop.
    return name === "stop"
      ? { status: 1, stderr: reason }
      : { status: 2, stdout: dialect?.block?.(reason), stderr: reason };
  }
}

/** Reads the hook's JSON, answers, and gives the exit code. */
export function answerHook(name: HookName, check: Check, root?: string): number {
  const projects = [root, process.env.CLAUDE_PROJECT_DIR, "."].flatMap((folder) => (folder ? resolve(folder) : []));
  const { status, stdout, stderr } = replyTo(name, check, readStandardInput, projects);
  if (stdout) writeLine(1, JSON.stringify(stdout));
  if (stderr) writeLine(2, stderr);
  return status;
}
