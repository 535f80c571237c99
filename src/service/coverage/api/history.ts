import { z } from "zod";
import { countSchema } from "../../../model/primitives.ts";
import { totalsSchema } from "../../../model/report.ts";
import { VERDICTS } from "../../../model/words.ts";
import type { App } from "../../http/context.ts";
import { branchField, countField, isoTime, shaField, timeField } from "../../http/fields.ts";
import { cutPage, pageOf, pageSchema, pagingSchema } from "../../http/paging.ts";
import { Problem } from "../../http/problem.ts";
import { projectRoute } from "../../http/route.ts";
import type { Service } from "../../service.ts";
import { countCommits, findCommit, listBranches, listCommits, newestOn } from "../../store/commits.ts";
import type { CommitRow, Project } from "../../store/tables.ts";
import { isComparable, summarise, summariseUploads } from "../reports.ts";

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

export async function commitViews(service: Service, rows: CommitRow[]): Promise<CommitView[]> {
  const views: CommitView[] = [];
  for (const row of rows) views.push(await commitView(service, row));
  return views;
}

/** Each with its newest commit. */
export async function loadBranches(
  service: Service,
  project: Project,
  names: string[],
): Promise<{ name: string; newest: CommitView }[]> {
  const branches = [];
  for (const name of names) {
    const newest = await newestOn(service.db, project.id, name);
    if (newest) branches.push({ name, newest: await commitView(service, newest) });
  }
  return branches;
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
    async ({ service, project, query }) => {
      const items = await commitViews(service, await listCommits(service.db, project.id, query, query));
      return pageOf(items, await countCommits(service.db, project.id, query), query);
    },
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
    async ({ service, project, query }) => {
      const names = cutPage(await listBranches(service.db, project.id), query);
      const items = [];
      for (const { name, newest } of await loadBranches(service, project, names.items))
        items.push({ name, commits: await countCommits(service.db, project.id, { branch: name }), newest });
      return { ...names, items };
    },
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
