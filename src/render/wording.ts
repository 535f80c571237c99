// The names that pages and summaries give to the contract's codes. The browser bundles this file too.
import { pointerTo } from "../model/phrases.ts";
import type { Finding } from "../model/report.ts";
import type { Timeout } from "../model/test-evidence.ts";
import type { FindingCode, Outcome, State } from "../model/words.ts";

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

export const FINDING_WORDS: Record<FindingCode, Wording> = {
  "zero-over-zero": { title: "Runs no product code", meaning: "A passing test executed no product code." },
  "off-target": { title: "Misses its own function", meaning: "No test in an owner file entered the function it owns." },
  "no-assertion": { title: "Asserts nothing", meaning: "A passing test executed no assertion." },
  tautology: { title: "Cannot fail", meaning: "Each assertion compares only literals, or a value with itself." },
  "swallowed-assertion": { title: "Hides a failed assertion", meaning: "An assertion failed, and the test caught it." },
  "pseudo-tested": { title: "Notices no bug", meaning: "The test still passes with the function's body emptied." },
  orphan: { title: "Owns nothing", meaning: "An owner file's target or function does not exist." },
  "owner-mismatch": { title: "Claims another owner", meaning: "Metadata claims another owner than the path gives." },
  "leaked-mock": { title: "Leaves a mock behind", meaning: "A spy, stub or fake clock was left for the next test." },
  "replacement-char": { title: "Holds damaged text", meaning: "The file has a raw U+FFFD replacement character." },
  "no-result": { title: "Never reported", meaning: "A test was expected, and gave no result." },
  "collection-failed": { title: "Data is missing", meaning: "Evidence is missing or unreadable." },
  "new-skip": { title: "Newly skipped", meaning: "Under --strict, a test is skipped that was not before." },
  "new-waiver": { title: "Newly waived", meaning: "Under --strict, a waiver was added." },
  "lock-broken": { title: "Locked file changed", meaning: "A locked file was changed, removed or added to." },
  "test-softened": { title: "Was softened", meaning: "A test was removed, skipped, or lost or loosened an assertion." },
};

/** Missing data blocks nothing, and is no mere warning either. */
export function levelOf({ level, code }: Pick<Finding, "level" | "code">): {
  tone: "bad" | "lost" | "warn";
  level: string;
} {
  if (level === "block") return { tone: "bad", level: "Blocks" };
  return code === "no-result" || code === "collection-failed"
    ? { tone: "lost", level: "Missing" }
    : { tone: "warn", level: "Warns" };
}

/** Without the pointer to the manual, which a list would repeat on every row. */
export function briefly(finding: Finding): Finding {
  return { ...finding, message: finding.message.replace(pointerTo(finding.code), "") };
}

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
