import { z } from "zod";
import { authorize } from "../access/authorize.ts";
import { nameOf } from "../access/caller.ts";
import type { App, Exchange } from "../http/context.ts";
import { readForm, valid } from "../http/input.ts";
import { pageOf, pagingSchema } from "../http/paging.ts";
import { Problem } from "../http/problem.ts";
import { page } from "../pages/layout.ts";
import { findRepository } from "../repository/repository.ts";
import { branchesIn } from "../repository/routes.ts";
import type { Project } from "../store/tables.ts";
import { listCandidates } from "./candidates.ts";
import { type DecisionRequest, decide, decisionRequestSchema } from "./decide.ts";
import { CANDIDATE_STATES, OPEN_STATES, stateAfter } from "./states.ts";
import { candidateView } from "./views.ts";
import { candidateLine, REASON_CHOICES, tagOf } from "./wording.ts";

export const REVIEW_FRAME = { tab: "Review", assets: ["review.css", "review.js"] };

const querySchema = pagingSchema.extend({ state: z.enum(CANDIDATE_STATES).optional() });

/** From the partial `service/review/decision`. Each `candidate` is an id and a version, joined by a colon. */
export async function readDecisionForm(c: Exchange): Promise<DecisionRequest> {
  const text = z.string().default("");
  const fields = { candidate: z.array(z.string()), decision: text, note: text, branches: text };
  const form = await readForm(c, z.object({ ...fields, approveReason: text, discardReason: text }), ["candidate"]);
  const { decision, note } = form;
  if (form.candidate.length === 0) throw new Problem(400, "No candidate is chosen. Tick one or more.");
  if (decision === "discard" && !form.discardReason) throw new Problem(400, "Choose a reason for discarding.");
  const candidates = form.candidate
    .map((each) => each.split(":"))
    .map(([id, version]) => ({ id, version: Number(version) }));
  const rest =
    decision === "approve"
      ? { reason: form.approveReason || undefined, branches: branchesIn(form.branches) }
      : { reason: form.discardReason };
  return valid(decisionRequestSchema, { candidates, decision, note, ...rest }, "form");
}

async function queuePage(
  c: Exchange,
  project: Project,
  faults: string[] = [],
  status?: Problem["status"],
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
      ...REASON_CHOICES,
      faults,
      repository,
      branches: repository?.ingestBranches.join(" "),
      filters: [
        { word: "open", query: "", count: countOf(OPEN_STATES), current: !query.state },
        ...CANDIDATE_STATES.map((state) => ({
          ...tagOf(state),
          query: `?state=${state}`,
          count: countOf([state]),
          current: state === query.state,
        })),
      ],
      candidates: rows.map((row) => ({ ...candidateLine(candidateView(row)), open: stateAfter(row.state, "discard") })),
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
    try {
      const { refused } = await decide(
        c.get("service"),
        project.id,
        await readDecisionForm(c),
        nameOf(c.get("caller")),
      );
      if (refused.length === 0) return c.redirect(`/p/${project.name}/review`, 303);
      return queuePage(
        c,
        project,
        ["The others were decided, but not these:", ...refused.map(({ detail }) => detail)],
        409,
      );
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return queuePage(c, project, [error.message], error.status);
    }
  });
}
