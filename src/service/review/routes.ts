import { z } from "zod";
import { nameOf } from "../access/caller.ts";
import { type App, originOf } from "../http/context.ts";
import { gitBranchField, idField, pathField, textField, timeField } from "../http/fields.ts";
import { pageOf, pageSchema, pagingSchema } from "../http/paging.ts";
import { projectRoute } from "../http/route.ts";
import { MEGABYTE } from "../settings.ts";
import { CANDIDATE_STATES } from "../store/review-tables.ts";
import { selectRows } from "../store/rows.ts";
import type { Database } from "../store/tables.ts";
import { candidateAsSeen, listCandidates, requireCandidate } from "./candidates.ts";
import { decide, decidedSchema, decisionRequestSchema } from "./decide.ts";
import { edit, reassign, rerun } from "./revise.ts";
import { submissionSchema, submit } from "./submit.ts";
import {
  type CandidateDetail,
  candidateDetail,
  candidateDetailSchema,
  candidateSchema,
  candidateView,
} from "./views.ts";

const submittedSchema = z.object({
  candidates: z.array(
    candidateSchema.pick({ id: true, state: true, path: true, owner: true }).extend({ url: z.string() }),
  ),
});
export type Submitted = z.infer<typeof submittedSchema>;

const exportSchema = z.object({
  format: z.literal("proofline-decisions"),
  formatVersion: z.literal(1),
  candidates: z.array(candidateDetailSchema),
});

export const functionFields = { file: pathField, name: textField(200) };

async function decidedSince(db: Database, projectId: string, since: number): Promise<CandidateDetail[]> {
  const decided = selectRows(db, "candidates", { projectId }).where("decision", "is not", null);
  const details: CandidateDetail[] = [];
  for (const row of await decided.where("updatedAt", ">=", since).orderBy("createdAt").orderBy("path").execute()) {
    details.push(await candidateDetail(db, row));
  }
  return details;
}

function revisionRoutes(app: App): void {
  const one = { method: "post", needs: "review", params: z.object({ id: idField }), returns: candidateSchema } as const;
  const seen = z.strictObject({ version: z.int().describe("The version that the reviewer saw.") });

  projectRoute(
    app,
    {
      ...one,
      path: "/candidates/{id}/edit",
      summary: "Change its text, and run it again",
      body: seen.extend({ content: z.string() }),
    },
    async ({ service, caller, project, params, body }) => {
      const candidate = await candidateAsSeen(service.db, project.id, { ...params, ...body });
      return candidateView(await edit(service, candidate, body.content, nameOf(caller)));
    },
  );

  projectRoute(
    app,
    {
      ...one,
      path: "/candidates/{id}/reassign",
      summary: "Move it to another function's path, and run it again",
      body: seen.extend(functionFields),
    },
    async ({ service, caller, project, params, body }) => {
      const candidate = await candidateAsSeen(service.db, project.id, { ...params, ...body });
      return candidateView(await reassign(service, candidate, body, nameOf(caller)));
    },
  );

  const onto = gitBranchField.optional().describe("Move it to this branch's newest commit first.");
  projectRoute(
    app,
    { ...one, path: "/candidates/{id}/rerun", summary: "Run it again", body: seen.extend({ onto }) },
    async ({ service, caller, project, params, body }) => {
      const candidate = await candidateAsSeen(service.db, project.id, { ...params, ...body });
      return candidateView(await rerun(service, candidate, body.onto, nameOf(caller)));
    },
  );
}

export function candidateRoutes(app: App): void {
  projectRoute(
    app,
    {
      method: "post",
      path: "/candidates",
      summary: "Submit owner files for review. 422 names each place that is refused, and none is taken then",
      needs: "upload",
      body: submissionSchema,
      maxBody: 32 * MEGABYTE,
      returns: submittedSchema,
      status: 201,
    },
    async ({ c, service, caller, project, body }) => ({
      candidates: (await submit(service, project, body, nameOf(caller)))
        .map(candidateView)
        .map(({ id, state, path, owner }) => ({
          ...{ id, state, path, owner },
          url: `${originOf(c)}/p/${project.name}/review/${id}`,
        })),
    }),
  );

  projectRoute(
    app,
    {
      method: "get",
      path: "/candidates",
      summary: "List candidates, oldest first",
      needs: "read",
      query: pagingSchema.extend({ state: z.enum(CANDIDATE_STATES).optional() }),
      returns: pageSchema(candidateSchema),
    },
    async ({ service, project, query }) => {
      const { rows, total } = await listCandidates(
        service.db,
        project.id,
        query.state ? [query.state] : CANDIDATE_STATES,
        query,
      );
      return pageOf(rows.map(candidateView), total, query);
    },
  );

  projectRoute(
    app,
    {
      method: "get",
      path: "/candidates/{id}",
      summary: "A candidate, with its text and audit trail",
      needs: "read",
      params: z.object({ id: idField }),
      returns: candidateDetailSchema,
    },
    async ({ service: { db }, project, params }) =>
      candidateDetail(db, await requireCandidate(db, project.id, params.id)),
  );

  revisionRoutes(app);

  projectRoute(
    app,
    {
      method: "post",
      path: "/decisions",
      summary: "Approve or discard one candidate or many. A problem where none could be",
      needs: "review",
      body: decisionRequestSchema,
      returns: decidedSchema,
    },
    ({ service, caller, project, body }) => decide(service, project.id, body, nameOf(caller)),
  );

  projectRoute(
    app,
    {
      method: "get",
      path: "/decisions",
      summary: "Export the decided candidates: as submitted, as changed, their facts, and the reasons",
      needs: "read",
      query: z.object({ since: timeField.optional() }),
      returns: exportSchema,
    },
    async ({ service, project, query }) => ({
      format: "proofline-decisions" as const,
      formatVersion: 1 as const,
      candidates: await decidedSince(service.db, project.id, query.since ? Date.parse(query.since) : 0),
    }),
  );
}
