import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { distPath } from "../../../system/package-files.ts";
import { describeStop, watch } from "../../../system/watchdog.ts";
import { type Folders, jobEnvironment, type Step } from "./environment.ts";

/** The files in a job's folder. The worker writes the first; the job writes one of the others. */
export const JOB_FILES = { order: "order.json", evidence: "evidence.json.gz", fault: "fault.txt" } as const;

/** The job keeps its own cap, so as to end with the results so far. The one out here is for a job that will not. */
const GRACE_SECONDS = 30;
const MOST_BYTES = 500 * 1024 * 1024;

export interface Confinement {
  /** A shell line that the job's command is appended to. */
  sandbox?: string;
  installEnv?: readonly string[];
}

export interface StepOptions extends Confinement {
  folders: Folders;
  capSeconds: number;
  signal: AbortSignal;
  log(text: string): void;
}

/** A job may have left a link to a file that only the worker can read, or a pipe that never ends. */
export async function readFromJob(folders: Folders, name: string): Promise<Buffer | undefined> {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const file = await open(join(folders.job, name), flags).catch(() => undefined);
  try {
    const stats = await file?.stat();
    return stats?.isFile() && stats.size <= MOST_BYTES ? await file?.readFile() : undefined;
  } finally {
    await file?.close();
  }
}

/** Runs one step of a job in a process of its own. Throws the cause where it did not succeed. */
export async function runStep(step: Step, options: StepOptions): Promise<void> {
  const { folders, sandbox, installEnv = [], capSeconds, signal, log } = options;
  const job = [
    process.execPath,
    ...(process.versions.deno ? ["run", "-A"] : []),
    distPath("service/review/worker/job/main.js"),
  ];
  // Only the operator's own line is read by the shell. Nothing of the job is part of it.
  const [command = "", ...args] = sandbox ? ["sh", "-c", `${sandbox} "$@"`, "sandbox", ...job] : job;
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  const cap = capSeconds + GRACE_SECONDS;
  const watched = watch(command, args, {
    cwd: folders.job,
    env: jobEnvironment(process.env, step, folders, installEnv),
    stdin: "pipe",
    cap,
    signal,
    onOutput: (chunk, stream) => log(decoders[stream].write(chunk)),
  });
  watched.child.stdin?.write("\n");
  const ended = await watched.done;
  if (ended.code === 0 && !ended.stop) return;
  if (ended.stop) throw new Error(`The ${step} step was stopped: ${describeStop(ended.stop, { cap })}.`);
  const said = (await readFromJob(folders, JOB_FILES.fault))?.toString() ?? ended.startError;
  const how = ended.signal ?? `exit ${ended.code}`;
  throw new Error(
    said || `The ${step} step failed (${how}). Its last output: ${ended.lastOutput.trim().slice(-800) || "(none)"}`,
  );
}
