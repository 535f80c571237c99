/** A fault in what the user asked for. The command prints the message alone and exits 2, so it names the cause and the next step. */
export class UsageError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
