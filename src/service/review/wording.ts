// How the pages put a candidate's state and facts. What is not known never looks like zero.

import type { RerunFacts } from "../../model/candidate.ts";
import { distinct } from "../../model/lists.ts";
import type { Finding } from "../../model/report.ts";
import { mostTelling } from "../../model/telling.ts";
import { short, timeText } from "../http/layout.ts";
import type { CandidateState } from "../store/review-tables.ts";
import type { CandidateView } from "./views.ts";

const LOOKS: Partial<Record<CandidateState | RerunFacts["outcome"], string>> = {
  "in-review": "warn",
  "merge-failed": "bad",
  ingested: "good",
  passed: "good",
  failed: "bad",
  flaky: "warn",
  "no-result": "lost",
};

/** For the partial `service/review/tag`. */
export function tagOf(word: CandidateState | RerunFacts["outcome"]): { word: string; look: string } {
  return {
    word: word === "in-review" || word === "no-result" ? word.replace("-", " ") : word,
    look: LOOKS[word] ?? "",
  };
}

export function findingTag({ code, level }: Finding): { word: string; look: string } {
  return { word: code, look: level === "block" ? "bad" : "warn" };
}

function bounded(count: number, exact: boolean): string {
  return exact || count === 0 ? String(count) : `at most ${count}`;
}

export function candidateLine(candidate: CandidateView): object {
  const { facts, state, sha, createdAt } = candidate;
  const pending = state === "submitted" || state === "re-running";
  return {
    ...candidate,
    pending,
    short: short(sha),
    time: timeText(createdAt),
    stateTag: tagOf(state),
    outcomeTag: facts ? tagOf(facts.outcome) : { word: pending ? "waiting" : "not run", look: "" },
    addedText: facts?.added && bounded(facts.added.lines, facts.added.exact),
    killsText: facts?.mutants && bounded(facts.mutants.newlyKilled.length, facts.mutants.exact),
    // Only a passing test can be found fake, so with none, "no findings" would say too much.
    judged: facts && (facts.findings.length > 0 || facts.runs.includes("passed")),
    codes: distinct(mostTelling(facts?.findings ?? []).map(findingTag)),
    findingCount: mostTelling(facts?.findings ?? []).length,
  };
}
