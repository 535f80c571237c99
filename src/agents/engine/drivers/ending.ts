import { UsageError } from "../../../model/errors.ts";
import type { Ended, WatchOptions } from "../../../system/watchdog.ts";
import type { Call } from "./driver.ts";

const KEPT_BYTES = 20_000;

/** `finish` logs the end of the agent's standard error, and gives it. */
export function keepStderr({ report }: Call): Required<Pick<WatchOptions, "onOutput">> & { finish(): string } {
  let kept: Buffer = Buffer.alloc(0);
  return {
    onOutput(chunk, stream) {
      if (stream === "stderr") kept = Buffer.concat([kept, chunk]).subarray(-KEPT_BYTES);
    },
    finish() {
      const text = kept.toString().trim();
      if (text) report({ type: "message", kind: "stderr", text });
      return text;
    },
  };
}

/** Says how an agent's process ended badly. A command that the shell cannot start is the user's to mend. */
export function describeEnding(command: string, { code, signal }: Ended, stderr: string): string {
  const words = stderr && `: ${stderr.slice(-800)}`;
  if (code === 126 || code === 127)
    throw new UsageError(
      `The agent \`${command}\` could not be started (exit ${code}${words}). Check its name and PATH.`,
    );
  return `it ended with ${signal ?? `exit ${code}`}${words}`;
}
