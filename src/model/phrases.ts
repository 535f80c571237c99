import type { Timeout } from "./test-evidence.ts";

const LONGEST_QUOTE = 60;

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few, and how many more. `total` is for a list that is itself only the first few. */
export function listSome(items: readonly (string | number)[], most = 3, total: number = items.length): string {
  const shown = items.slice(0, most).join(", ");
  return total > most ? `${shown} and ${total - most} more` : shown;
}

/** How a finding's message ends. */
export function pointerTo(code: string): string {
  return ` See \`proofline explain ${code}\`.`;
}

/** Code on one short line, between backticks. */
export function quoteCode(code: string): string {
  const line = code.replace(/\s+/g, " ").replaceAll("`", "'").trim();
  return `\`${line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : line}\``;
}

export const TIMEOUT_WORDS: Record<Timeout["kind"], string> = {
  "busy-loop": "It was in a loop that kept the process busy.",
  "never-settles": "It was waiting on a promise that nothing would settle.",
  "pending-timer": "It was waiting on a timer.",
  "open-socket": "It was waiting on an open socket or a child process.",
};

export const HIDDEN_NAME = "(hidden)";
export const HIDDEN_FAILURE = "It is hidden, so its error is not shown. Work from the requirements.";

export const HIDDEN_UNPLACED =
  "An error was thrown outside the tests. It may come from a hidden one, so it is not shown.";
