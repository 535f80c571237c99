import { z } from "zod";
import { LIGHT_BYTES } from "../../compute/compute.ts";
import type { App } from "../../http/context.ts";
import { branchField, countField, isoTime } from "../../http/fields.ts";
import { isDamage, Problem } from "../../http/problem.ts";
import { projectRoute } from "../../http/route.ts";
import type { Service } from "../../service.ts";
import { countCommits, listCommits } from "../../store/commits.ts";
import type { CommitRow, Project } from "../../store/tables.ts";
import { locate, type SizedCommit, summarise, summariseUploads } from "../reports.ts";
import { loadTestLists, type RecordedCommit } from "../test-history/lists.ts";
import { testListsSchema } from "../test-history/schema.ts";

export const MOST_COMMITS = 1000;

export const testHistoryQuery = z.object({
  branch: branchField.optional().describe("Default: the project's default branch."),
  commits: countField(1, MOST_COMMITS).default(50).describe("How many of its newest commits to read."),
  limit: countField(1, 1000).default(100).describe("For each list."),
});

const testHistorySchema = testListsSchema.extend({
  branch: z.string(),
  sha: z.string().describe("The branch's newest commit."),
  complete: z.boolean().describe("Where it is not, a test with no result there has that of `lastComplete`."),
  reason: z.string().optional().describe("Why it is not complete."),
  lastComplete: z.string().nullable(),
  commits: z.int().describe("How many commits were read."),
  older: z.int().describe("How many more the branch has."),
});
export type TestHistory = z.infer<typeof testHistorySchema>;

/** It analyses two commits at most, however long the branch is. Undefined for a branch with no commit. */
export async function loadTestHistory(
  service: Service,
  project: Project,
  query: z.infer<typeof testHistoryQuery>,
): Promise<TestHistory | undefined> {
  const { branch = project.defaultBranch, commits: depth, limit } = query;
  const rows = await listCommits(service.db, project.id, { branch }, { limit: depth, offset: 0 });
  const [newest] = rows;
  if (!newest) return undefined;

  const commits: RecordedCommit[] = [];
  const stored: { at: number; commit: SizedCommit }[] = [];
  const read: CommitRow[] = [];
  let reason: string | undefined;
  let lastComplete: string | null = null;
  for (const [at, row] of rows.entries()) {
    const { complete, incomplete, reasons, tests: record } = await summarise(service, row);
    const { sha, subject, committedAt } = row;
    commits.push({ name: { sha, subject, committedAt: isoTime(committedAt) }, complete, record });
    if (at === 0 && !complete) reason = incomplete ? `${incomplete}.` : reasons[0];
    if (record && (at === 0 || (complete && !lastComplete))) {
      stored.push({ at, commit: await locate(service, row) });
      read.push(row);
    }
    if (complete) lastComplete ??= sha;
  }

  const lane = stored.some(({ commit }) => commit.size > LIGHT_BYTES) ? "analysing" : "light";
  try {
    return {
      branch,
      sha: newest.sha,
      complete: lastComplete === newest.sha,
      reason,
      lastComplete,
      commits: rows.length,
      older: Math.max(0, (await countCommits(service.db, project.id, { branch })) - rows.length),
      ...(await service.compute.run(project.id, lane, loadTestLists, { commits, stored, limit })),
    };
  } catch (error) {
    if (!isDamage(error)) throw error;
    // A commit that is found to be damaged is a gap from then on.
    const summaries = await Promise.all(read.map((row) => summariseUploads(service, row)));
    if (summaries.every(({ tests }) => tests)) throw error;
    return loadTestHistory(service, project, query);
  }
}

export function testHistoryRoutes(app: App): void {
  projectRoute(
    app,
    {
      method: "get",
      path: "/tests",
      summary: "A branch's failing, newly fake, flaky and slowest tests, and since which commit",
      needs: "read",
      query: testHistoryQuery,
      returns: testHistorySchema,
    },
    async ({ service, project, query }) => {
      const history = await loadTestHistory(service, project, query);
      if (history) return history;
      const branch = query.branch ?? project.defaultBranch;
      throw new Problem(404, `Nothing is uploaded for branch ${branch}. Name another with ?branch=.`);
    },
  );
}
