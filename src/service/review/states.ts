import { CANDIDATE_STATES, type CandidateEvent, type CandidateState } from "../store/review-tables.ts";

const REVISE = { edit: "submitted", reassign: "submitted", discard: "discarded" } as const;

/** Every way in which a candidate's state can change. Only `approve` leads towards the repository. */
const TRANSITIONS: Record<CandidateState, Partial<Record<CandidateEvent, CandidateState>>> = {
  submitted: { ...REVISE, start: "re-running", skip: "in-review" },
  "re-running": { ...REVISE, finish: "in-review" },
  "in-review": { ...REVISE, rerun: "submitted", approve: "approved" },
  approved: { ingest: "ingested", fail: "merge-failed" },
  "merge-failed": { ...REVISE, rerun: "submitted", approve: "approved" },
  ingested: {},
  discarded: {},
};

/** Undefined where the event cannot happen in that state. */
export function stateAfter(state: CandidateState, event: CandidateEvent): CandidateState | undefined {
  return TRANSITIONS[state][event];
}

export const OPEN_STATES: CandidateState[] = CANDIDATE_STATES.filter(
  (state) => Object.keys(TRANSITIONS[state]).length > 0,
);
