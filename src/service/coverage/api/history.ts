import { z } from "zod";
import { countSchema } from "../../../model/primitives.ts";
import { totalsSchema } from "../../../model/report.ts";
import { VERDICTS } from "../../../model/words.ts";
import type { App } from "../../http/context.ts";
import { branchField, countField, isoTime, shaField, timeField } from "../../http/fields.ts";
import { type Page, pageOf, pageSchema, pagingSchema } from "../../http/paging.ts";
import { Problem } from "../../http/problem.ts";
import { projectRoute } from "../../http/route.ts";
import type { Service } from "../../service.ts";
import { type CommitFilter, findCommit, listBranches, listCommits, type Window } from "../../store/commits.ts";
import type { CommitRow, Project } from "../../store/tables.ts";
import { isComparable, newestOn, summarise, summariseUploads } from "../reports.ts";

const commitSchema = z
  .object({
    sha: z.string().describe("The commit that was tested. Lines refer to it."),
    head: z.string().nullable().describe("Where that is a pull request's merge commit, the head that was merged."),
    pullRequest: z.int().nullable(),
    subject: z.string().nullable().describe("The first line of its message, where an upload gave that."),
    committedAt: timeField,
    updatedAt: timeField,
    verdict: z.enum(VERDICTS),
    reasons: z.array(z.string()).describe("The first three."),
    complete: z.boolean(),
    incomplete: z.string().optional().describe("Why it is not complete."),
    totals: totalsSchema.nullable().describe("Null where it is incomplete: a gap in the history, not a zero."),
    fakes: z.int().nullable().describe("Null where it is incomplete, or its evidence cannot show fakes."),
    kills: countSchema.nullable().describe("Of its mutants. Null where it is incomplete, or `mutate` did not run."),
    findings: z.int(),
    findingsShown: z.int().optional().describe("Without those that are outranked."),
  })
  .meta({ id: "Commit" });
export type CommitView = z.infer<typeof commitSchema>;

const branchSchema = z.object({ name: z.string(), commits: z.int(), newest: commitSchema });

export async function commitView(service: Service, commit: CommitRow): Promise<CommitView> {
  const { sha, head, pullRequest, subject, committedAt, updatedAt } = commit;
  const { tests, kills, ...summary } = await summarise(service, commit);
  const totals = isComparable(summary) ? summary.totals : null;
  return {
    sha,
    head,
    pullRequest,
    subject,
    committedAt: isoTime(committedAt),
    updatedAt: isoTime(updatedAt),
    ...summary,
    totals,
    fakes: tests?.codes.length ? (totals?.fake ?? null) : null,
    kills: (totals && kills) ?? null,
  };
}

export async function loadHistory(
  service: Service,
  project: Project,
  filter: CommitFilter,
  window: Window,
): Promise<Page<CommitView>> {
  const { rows, total } = await listCommits(service.db, project.id, filter, window);
  const items: CommitView[] = [];
  for (const row of rows) items.push(await commitView(service, row));
  return pageOf(items, total, window);
}

export async function loadBranches(
  service: Service,
  project: Project,
  window: Window,
): Promise<Page<z.infer<typeof branchSchema>>> {
  const { rows, total } = await listBranches(service.db, project.id, window);
  const items: z.infer<typeof branchSchema>[] = [];
  for (const branch of rows) {
    const newest = await newestOn(service, project, branch.name);
    if (newest) items.push({ ...branch, newest: await commitView(service, newest) });
  }
  return pageOf(items, total, window);
}

const candidatesField = z
  .string()
  .transform((text) => text.split(","))
  .pipe(z.array(shaField).max(100))
  .describe("Up to 100 hashes joined by commas, nearest first: the merge base, then its ancestors.");

export function historyRoutes(app: App): void {
  const read = { method: "get", needs: "read" } as const;
  const filters = { branch: branchField.optional(), head: shaField.optional(), pullRequest: countField(1).optional() };

  projectRoute(
    app,
    {
      ...read,
      path: "/commits",
      summary: "The history, newest first",
      query: pagingSchema.extend(filters),
      returns: pageSchema(commitSchema),
    },
    ({ service, project, query }) => loadHistory(service, project, query, query),
  );

  projectRoute(
    app,
    {
      ...read,
      path: "/branches",
      summary: "List branches, each with its newest commit",
      query: pagingSchema,
      returns: pageSchema(branchSchema),
    },
    ({ service, project, query }) => loadBranches(service, project, query),
  );

  projectRoute(
    app,
    {
      ...read,
      path: "/baseline",
      summary: "The first of these commits that has a complete report",
      query: z.object({ commits: candidatesField }),
      returns: commitSchema,
    },
    async ({ service, project, query }) => {
      for (const sha of query.commits) {
        const commit = await findCommit(service.db, { projectId: project.id, sha });
        if (!commit || !isComparable(await summarise(service, commit))) continue;
        // Its report is asked for next, so one that can no longer be read is passed over.
        if (isComparable(await summariseUploads(service, commit))) return commitView(service, commit);
      }
      throw new Problem(404, "None of these commits has a complete report. Upload one from the base branch.");
    },
  );
}
