// The names that pages and summaries give to the contract's codes. The browser bundles this file too.
import type { Finding, Report, Totals } from "../model/report.ts";
import type { Outcome, Standing, State } from "../model/words.ts";
import { figure } from "./numbers.ts";

interface Wording {
  title: string;
  meaning: string;
}

export const STATE_WORDS: Record<State, Wording> = {
  measured: { title: "Measured", meaning: "It was executed." },
  zero: { title: "Ran at 0%", meaning: "It was watched as tests ran, and nothing executed it." },
  "not-run": { title: "Not run", meaning: "No test for it ran." },
  "collection-failed": { title: "Collection failed", meaning: "Its data is missing or unreadable." },
};

export const OUTCOME_WORDS: Record<Outcome, string> = {
  passed: "Passed",
  failed: "Failed",
  skipped: "Skipped",
  "no-result": "No result",
};

export const STANDING_WORDS: Record<Standing, Wording> = {
  flagged: { title: "Flagged", meaning: "It passed, and a finding accuses it." },
  clear: { title: "Clear", meaning: "It passed, and no rule accuses it." },
  excused: { title: "Excused", meaning: "A rule would flag it, and a named exception applies." },
  "not-checked": { title: "Not checked", meaning: "The facts that the rules need are missing." },
};

/** "412 passed: 31 prove nothing, 20 excused, 4 not checked" */
function passesText({ tests: { passed }, checked, fake = 0, advised = 0 }: Totals): string {
  if (!checked || passed === 0) return `${figure(passed)} passed`;
  const others = checked.flagged - fake;
  const doubts = [
    fake > 0 && `${figure(fake)} ${fake === 1 ? "proves" : "prove"} nothing`,
    others > 0 && `${figure(others)} ${fake > 0 ? "otherwise " : ""}flagged`,
    checked.excused > 0 && `${figure(checked.excused)} excused`,
    checked["not-checked"] > 0 && `${figure(checked["not-checked"])} not checked`,
  ].filter(Boolean);
  const advice = advised > 0 ? ` (advice on ${figure(advised)})` : "";
  return `${figure(passed)} passed: ${doubts.join(", ") || "all clear"}${advice}`;
}

/** Every test accounted for, in one line. */
export function testsText(totals: Totals): string {
  const some = (outcome: Outcome): string[] =>
    totals.tests[outcome] > 0 ? [`${figure(totals.tests[outcome])} ${OUTCOME_WORDS[outcome].toLowerCase()}`] : [];
  return [...some("failed"), ...some("no-result"), passesText(totals), ...some("skipped")].join("; ");
}

export function functionsText({ functions }: Totals): string {
  const states = Object.entries(STATE_WORDS) as [State, Wording][];
  return states.map(([state, { title }]) => `${figure(functions[state])} ${title.toLowerCase()}`).join(", ");
}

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

/** The second test of a name in its file is "name #2": the rows of a table share their line too. */
export function numberedName(name: string, repeat?: number): string {
  return repeat ? `${name} #${repeat + 1}` : name;
}

/** A test may have an empty name, and a link to it still needs words. */
export function testTitle(name: string, repeat?: number): string {
  return numberedName(withOverridesShown(name.trim()) || "(no name)", repeat);
}

export function findingTitle({ test, file, repeat }: Pick<Finding, "test" | "file" | "repeat">): string {
  return test === undefined ? (file === "." ? "The whole run" : file) : testTitle(test, repeat);
}

/** Goes wherever the totals of an incomplete report do. */
export function incompleteNotice({
  complete,
  incomplete,
}: Pick<Report, "complete" | "incomplete">): string | undefined {
  return complete ? undefined : `${incomplete ?? "Data is missing"}, so these figures may not cover the whole suite.`;
}

/** Results of edited code must not pass for the commit's. */
export function commitText(commit: string, uncommitted?: boolean): string {
  return uncommitted ? `${commit} + uncommitted changes` : commit;
}

/** A failure in one line. What a crashed Node process prints starts with a bare place, and names the error further down. */
export function headlineOf(message: string): string {
  const lines = withoutColours(message).split("\n");
  const [first = ""] = lines;
  return (
    (/^(\w+: )?\S*[/\\]\S*:\d+\s*$/.test(first) && lines.slice(1).find((line) => /^\w*Error\b.*: /.test(line))) || first
  );
}
