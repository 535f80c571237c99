// Candidates as the API gives them.

import { z } from "zod";
import { type RerunFacts, rerunFactsSchema } from "../../model/candidate.ts";
import { isoTime, timeField } from "../http/fields.ts";
import { CANDIDATE_EVENTS, CANDIDATE_STATES, type CandidateRow, LANDING_STATES } from "../store/review-tables.ts";
import { selectRows } from "../store/rows.ts";
import type { Database } from "../store/tables.ts";
import type { CandidateLine } from "./candidates.ts";
import { type Decision, decisionSchema } from "./decide.ts";

const state = z.enum(CANDIDATE_STATES);

export const candidateSchema = z
  .object({
    id: z.string(),
    state,
    version: z.int().describe("Send it back with any change."),
    branch: z.string(),
    sha: z.string(),
    path: z.string(),
    owner: z.object({ target: z.string(), name: z.string() }).describe("From the path alone."),
    replaces: z.boolean().describe("The commit has a file at this path."),
    submittedBy: z.string(),
    job: z.string().nullable(),
    facts: rerunFactsSchema.nullable(),
    decision: decisionSchema.nullable(),
    cause: z.string().nullable().describe("Why there are no facts, or why the merge failed."),
    createdAt: timeField,
  })
  .meta({ id: "Candidate" });
export type CandidateView = z.infer<typeof candidateSchema>;

export const candidateDetailSchema = candidateSchema
  .extend({
    content: z.string(),
    submitted: z.object({ path: z.string(), content: z.string() }).describe("Before any reviewer's change."),
    landings: z.array(
      z.object({
        branch: z.string(),
        state: z.enum(LANDING_STATES),
        sha: z.string().nullable(),
        cause: z.string().nullable(),
      }),
    ),
    events: z.array(
      z.object({
        event: z.enum(["submit", ...CANDIDATE_EVENTS]),
        from: state.nullable(),
        to: state,
        by: z.string(),
        detail: z.string(),
        at: timeField,
      }),
    ),
  })
  .meta({ id: "CandidateDetail" });
export type CandidateDetail = z.infer<typeof candidateDetailSchema>;

export function candidateView(row: CandidateLine): CandidateView {
  const { id, state, version, branch, sha, path, target, name, submittedBy, cause } = row;
  return {
    ...{ id, state, version, branch, sha, path, submittedBy, cause },
    owner: { target, name },
    replaces: row.base !== null,
    job: row.jobId,
    facts: JSON.parse(row.facts ?? "null") as RerunFacts | null,
    decision: JSON.parse(row.decision ?? "null") as Decision | null,
    createdAt: isoTime(row.createdAt),
  };
}

export async function candidateDetail(db: Database, row: CandidateRow): Promise<CandidateDetail> {
  const trail = selectRows(db, "candidateEvents", { candidateId: row.id }).orderBy("version");
  const landings = await selectRows(db, "landings", { candidateId: row.id }).orderBy("branch").execute();
  return {
    ...candidateView(row),
    content: row.content,
    submitted: { path: row.submittedPath, content: row.submittedContent },
    landings: landings.map(({ branch, state, sha, cause }) => ({ branch, state, sha, cause })),
    events: (await trail.execute()).map(({ event, fromState, toState, actor, detail, createdAt }) => ({
      event,
      from: fromState,
      to: toState,
      by: actor,
      detail,
      at: isoTime(createdAt),
    })),
  };
}
