import { expect, test } from "vitest";
import { stateAfter } from "../../../../../src/service/review/states.ts";
import {
  CANDIDATE_EVENTS,
  CANDIDATE_STATES,
  type CandidateState,
} from "../../../../../src/service/store/review-tables.ts";

function reachable(events: readonly (typeof CANDIDATE_EVENTS)[number][]): CandidateState[] {
  const seen = new Set<CandidateState>(["submitted"]);
  for (const state of seen) for (const event of events) seen.add(stateAfter(state, event) ?? state);
  return [...seen].sort();
}

test("every state can be reached, but the repository only through an approval", () => {
  expect(reachable(CANDIDATE_EVENTS)).toEqual([...CANDIDATE_STATES].sort());
  expect(reachable(CANDIDATE_EVENTS.filter((event) => event !== "approve"))).toEqual([
    "discarded",
    "in-review",
    "re-running",
    "submitted",
  ]);
});

test("nothing changes a candidate that is ingested or discarded, and no reviewer one that is being pushed", () => {
  const openTo = (state: CandidateState) => CANDIDATE_EVENTS.filter((event) => stateAfter(state, event));
  expect([openTo("ingested"), openTo("discarded"), openTo("approved")]).toEqual([[], [], ["ingest", "fail"]]);
});
