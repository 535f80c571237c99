import { z } from "zod";
import { authorize } from "../access/authorize.ts";
import { nameOf } from "../access/caller.ts";
import type { App, Exchange } from "../http/context.ts";
import { valid } from "../http/input.ts";
import { page } from "../http/layout.ts";
import { pageOf, pagingSchema } from "../http/paging.ts";
import { Problem } from "../http/problem.ts";
import { CANDIDATE_STATES } from "../store/review-tables.ts";
import type { Project } from "../store/tables.ts";
import { listCandidates } from "./candidates.ts";
import { decide } from "./decide.ts";
import { type DecisionForm, decisionFields, readDecisionForm, requestOf } from "./decision-form.ts";
import { findRepository } from "./repository/repository.ts";
import { OPEN_STATES, stateAfter } from "./states.ts";
import { candidateView } from "./views.ts";
import { candidateLine, tagOf } from "./wording.ts";

export const REVIEW_FRAME = { tab: "Review", assets: ["review.css", "review.js"] };

const querySchema = pagingSchema.extend({ state: z.enum(CANDIDATE_STATES).optional() });

async function queuePage(
  c: Exchange,
  project: Project,
  faults: string[] = [],
  status?: Problem["status"],
  typed?: DecisionForm,
): Promise<Response> {
  const { db } = c.get("service");
  const query = valid(querySchema, c.req.query(), "query");
  const { rows, total } = await listCandidates(db, project.id, query.state ? [query.state] : OPEN_STATES, query);
  const counts = await db
    .selectFrom("candidates")
    .select(({ fn }) => ["state", fn.countAll<number>().as("count")])
    .where("projectId", "=", project.id)
    .groupBy("state")
    .execute();
  const countOf = (states: readonly string[]): number =>
    counts.reduce((sum, { state, count }) => sum + (states.includes(state) ? count : 0), 0);
  const { next } = pageOf(rows, total, query);
  const repository = await findRepository(db, project.id);
  return page(
    c,
    "review/queue",
    { ...REVIEW_FRAME, title: "Review", project, status },
    {
      ...decisionFields(repository?.ingestBranches, typed),
      faults,
      repository,
      filters: [
        { word: "open", query: "", count: countOf(OPEN_STATES), current: !query.state },
        ...CANDIDATE_STATES.map((state) => ({
          ...tagOf(state),
          query: `?state=${state}`,
          count: countOf([state]),
          current: state === query.state,
        })),
      ],
      candidates: rows.map((row) => ({
        ...candidateLine(candidateView(row)),
        open: stateAfter(row.state, "discard"),
        // One that has changed since it was ticked must be chosen again.
        ticked: typed?.candidate.includes(`${row.id}:${row.version}`),
      })),
      mayApprove: rows.some(({ state }) => stateAfter(state, "approve")),
      mayDiscard: rows.some(({ state }) => stateAfter(state, "discard")),
      next: next && `?offset=${next}${query.state ? `&state=${query.state}` : ""}`,
    },
  );
}

export function queuePages(app: App): void {
  app.get("/p/:project/review", async (c) => queuePage(c, await authorize(c, "review")));

  app.post("/p/:project/review", async (c) => {
    const project = await authorize(c, "review");
    let typed: DecisionForm | undefined;
    try {
      typed = await readDecisionForm(c);
      const { refused } = await decide(c.get("service"), project.id, requestOf(typed), nameOf(c.get("caller")));
      if (refused.length === 0) return c.redirect(`/p/${project.name}/review`, 303);
      const faults = ["The others were decided, but not these:", ...refused.map(({ detail }) => detail)];
      return queuePage(c, project, faults, 409, typed);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return queuePage(c, project, [error.message], error.status, typed);
    }
  });
}
