// An agent that speaks the Agent Client Protocol on its standard streams.
import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type ClientConnection, client, methods, ndJsonStream } from "@agentclientprotocol/sdk";
import { messageOf, UsageError } from "../../../../model/errors.ts";
import { atomicWrite } from "../../../../system/atomic-write.ts";
import { LONGEST_TIMER, type Watched, watch } from "../../../../system/watchdog.ts";
import type { Call, Said } from "../driver.ts";
import { describeEnding, keepStderr } from "../ending.ts";
import { readForAgent, writeForAgent } from "./files.ts";
import { answerPermission } from "./permission.ts";
import { converse } from "./session.ts";
import { openTranscript, type Transcript } from "./transcript.ts";

/** How long an agent has to heed a cancel, and then to leave once its input is closed. */
const CANCEL_MILLISECONDS = 2000;
const LEAVE_MILLISECONDS = 500;
const ALIVE_MILLISECONDS = 100;

function within<Result>(milliseconds: number, promise: Promise<Result>): Promise<Result | undefined> {
  return Promise.race([promise, sleep(milliseconds, undefined, { ref: false })]);
}

function connect(call: Call, { child, alive }: Watched, transcript: Transcript, over: AbortSignal): ClientConnection {
  const stream = ndJsonStream(
    Writable.toWeb(child.stdin as Writable),
    Readable.toWeb(child.stdout as Readable) as ReadableStream<Uint8Array>,
  );
  return client({ name: "proofline" })
    .onNotification(methods.client.session.update, ({ params }) => transcript.hear(params.update))
    .onRequest(methods.client.fs.readTextFile, ({ params }) => readForAgent(call, params))
    .onRequest(methods.client.fs.writeTextFile, ({ params }) => writeForAgent(call, params))
    .onRequest(methods.client.session.requestPermission, ({ params, signal }) => {
      // An agent that waits for a person has not stalled.
      const waiting = setInterval(alive, ALIVE_MILLISECONDS);
      const tool = transcript.noteTool(params.toolCall);
      const withdrawn = AbortSignal.any([over, signal]);
      return answerPermission(call, tool, params.options, withdrawn).finally(() => clearInterval(waiting));
    })
    .connect(stream);
}

export async function driveAcp(call: Call): Promise<Said> {
  const { cap, stall, signal, diagnosticsFile } = call.limits;
  const kill = new AbortController();
  const over = new AbortController();
  const stderr = keepStderr(call);
  const options = { shell: true, cwd: call.cwd, env: call.env, stdin: "pipe", stall, signal: kill.signal } as const;
  const watched = watch(call.command, [], { ...options, onOutput: stderr.onOutput });
  const transcript = openTranscript(call.report);
  const connection = connect(call, watched, transcript, over.signal);

  let cancel: (() => Promise<void>) | undefined;
  const talk = converse(connection.agent, call, (given) => {
    cancel = given;
  }).then(
    (failure) => ({ failure }),
    (error: unknown) => ({ error }),
  );
  const interrupted = new Promise<"cap" | "signal">((resolve) => {
    const timer = setTimeout(resolve, Math.min((cap ?? Infinity) * 1000, LONGEST_TIMER), "cap");
    over.signal.addEventListener("abort", () => clearTimeout(timer));
    signal.addEventListener("abort", () => resolve("signal"), { signal: over.signal });
    if (signal.aborted) resolve("signal");
  });
  // The last messages of an agent that has left are still read. But its children may hold the stream open for ever.
  const left = watched.done.then(async () => (await within(CANCEL_MILLISECONDS, talk)) ?? { error: undefined });
  const first = await Promise.race([talk, interrupted, left]);
  over.abort();
  if (typeof first === "string" && cancel) {
    cancel().catch(() => {});
    await within(CANCEL_MILLISECONDS, talk);
  }
  watched.child.stdin?.end();
  await within(LEAVE_MILLISECONDS, watched.done);
  kill.abort();
  const ended = await watched.done;
  connection.close();
  const text = transcript.finish();
  const lastWords = stderr.finish();

  if (typeof first !== "string" && "failure" in first) return { text, failure: first.failure, stop: null };
  const stop = typeof first === "string" ? first : signal.aborted ? "signal" : ended.stop === "stall" ? "stall" : null;
  if (stop && diagnosticsFile && ended.diagnostics) atomicWrite(diagnosticsFile, ended.diagnostics);
  if (stop || typeof first === "string") return { text, stop };
  if (first.error instanceof UsageError) throw first.error;
  const failure = ended.stop
    ? `it broke off: ${messageOf(first.error)}`
    : describeEnding(call.command, ended, lastWords);
  if (cancel) return { text, failure, stop };
  throw new UsageError(
    `The agent \`${call.command}\` opened no session, as ${failure}\nIf it does not speak the Agent Client Protocol, use --agent.`,
  );
}
