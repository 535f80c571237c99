// The names that pages and summaries give to the contract's codes. The browser bundles this file too.
import type { Finding, Report } from "../model/report.ts";
import type { Timeout } from "../model/test-evidence.ts";
import type { Outcome, State } from "../model/words.ts";

interface Wording {
  title: string;
  meaning: string;
}

export const STATE_WORDS: Record<State, Wording> = {
  measured: { title: "Measured", meaning: "It was executed." },
  zero: { title: "Ran at 0%", meaning: "Its tests ran, and nothing executed it." },
  "not-run": { title: "Not run", meaning: "No test for it ran." },
  "collection-failed": { title: "Collection failed", meaning: "Its data is missing or unreadable." },
};

export const OUTCOME_WORDS: Record<Outcome, string> = {
  passed: "Passed",
  failed: "Failed",
  skipped: "Skipped",
  "no-result": "No result",
};

export const TIMEOUT_WORDS: Record<Timeout["kind"], string> = {
  "busy-loop": "It was in a loop that kept the process busy.",
  "never-settles": "It was waiting on a promise that nothing would settle.",
  "pending-timer": "It was waiting on a timer.",
  "open-socket": "It was waiting on an open socket.",
};

/** Runners colour their messages for a terminal. */
export function withoutColours(text: string): string {
  return text.replace(/\p{Cc}\[[\d;]*m/gu, "");
}

/** These invisible characters reorder the text after them, so that it reads as something that it is not. */
export function withOverridesShown(text: string): string {
  return text.replace(
    /[\u202A-\u202E\u2066-\u2069]/g,
    (each) => `<U+${each.charCodeAt(0).toString(16).toUpperCase()}>`,
  );
}

/** A test may have an empty name, and a link to it still needs words. */
export function testTitle(name: string): string {
  return withOverridesShown(name.trim()) || "(no name)";
}

export function findingTitle({ test, file }: Pick<Finding, "test" | "file">): string {
  return test === undefined ? (file === "." ? "The whole run" : file) : testTitle(test);
}

/** Goes wherever the totals of an incomplete report do. */
export function incompleteNotice({
  complete,
  incomplete,
}: Pick<Report, "complete" | "incomplete">): string | undefined {
  return complete ? undefined : `${incomplete ?? "Data is missing"}, so these figures may not cover the whole suite.`;
}
