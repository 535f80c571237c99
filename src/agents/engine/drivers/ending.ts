import { UsageError } from "../../../model/errors.ts";
import type { Ended } from "../../../system/watchdog.ts";

/** Says how an agent's process ended badly. A command that the shell cannot start is the user's to mend. */
export function describeEnding(command: string, { code, signal }: Ended, stderr: string): string {
  const words = stderr.trim().slice(-800);
  if (code === 126 || code === 127) {
    throw new UsageError(
      `The agent \`${command}\` could not be started (exit ${code}${words && `: ${words}`}). Check its name and PATH.`,
    );
  }
  return `it ended with ${signal ?? `exit ${code}`}${words && `: ${words}`}`;
}
