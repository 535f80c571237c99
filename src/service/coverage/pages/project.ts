import { z } from "zod";
import { authorize } from "../../access/authorize.ts";
import { type App, originOf } from "../../http/context.ts";
import { branchField, countField } from "../../http/fields.ts";
import { readQuery } from "../../http/input.ts";
import { page } from "../../http/layout.ts";
import { cutPage } from "../../http/paging.ts";
import { listBranches, listCommits } from "../../store/commits.ts";
import { commitViews, loadBranches } from "../api/history.ts";
import { commitRow } from "./commit-row.ts";
import { trendOf } from "./trend.ts";

const COMMITS = 50;
const BRANCHES = 20;

const querySchema = z.object({
  branch: branchField.optional(),
  all: z.string().optional(),
  offset: countField(0).default(0),
  branches: countField(0).default(0),
});

export function projectPages(app: App): void {
  app.get("/p/:project", async (c) => {
    const service = c.get("service");
    const project = await authorize(c, "read");
    const query = readQuery(c, querySchema);
    const names = await listBranches(service.db, project.id);
    const fallback = !query.all && names.includes(project.defaultBranch) ? project.defaultBranch : undefined;
    const branch = query.branch ?? fallback;
    // One more than is shown, which tells whether there are older ones.
    const rows = await listCommits(service.db, project.id, { branch }, { limit: COMMITS + 1, offset: query.offset });
    const history = await commitViews(service, rows.slice(0, COMMITS));
    const branches = cutPage(names, { limit: BRANCHES, offset: query.branches });

    const here = `?${new URLSearchParams(branch ? { branch } : { all: "1" })}`;
    // Neighbours in a list of all branches need not be related, so it shows neither changes nor a trend.
    const related = Boolean(branch) || branches.total === 0;
    const baseOf = (at: number) => (related ? history.slice(at + 1).find(({ totals }) => totals) : undefined);
    return page(
      c,
      "project",
      { title: project.name, project, tab: "History" },
      {
        branch,
        origin: originOf(c),
        trend: related && history.length > 1 && trendOf(history.toReversed()),
        mutated: history.some(({ kills }) => kills),
        commits: history.map((commit, at) => commitRow(project, commit, baseOf(at))),
        newer: query.offset > 0 && `${here}&offset=${Math.max(0, query.offset - COMMITS)}`,
        older: rows.length > COMMITS && `${here}&offset=${query.offset + COMMITS}`,
        branches: (await loadBranches(service, project, branches.items)).map(({ name, newest }) => ({
          name,
          url: `?${new URLSearchParams({ branch: name })}`,
          current: name === branch,
          newest: commitRow(project, newest),
        })),
        moreBranches: branches.next && `${here}&branches=${branches.next}`,
      },
    );
  });
}
