import { z } from "zod";
import { ASSET_STATUSES, type Asset, assetSchema } from "../../../analyse/queries/assets.ts";
import { withoutExtension } from "../../../ownership/owner-path.ts";
import { authorize, may } from "../../access/authorize.ts";
import { isComparable, locate, requireBaseline, requireCommit, summarise } from "../../coverage/index.ts";
import type { App } from "../../http/context.ts";
import { branchField, shaField } from "../../http/fields.ts";
import { readQuery } from "../../http/input.ts";
import { page, short } from "../../http/layout.ts";
import { cutPage, pagingSchema } from "../../http/paging.ts";
import { Problem } from "../../http/problem.ts";
import { projectRoute } from "../../http/route.ts";
import type { Service } from "../../service.ts";
import { countCommits, listBranches, listCommits, newestOn } from "../../store/commits.ts";
import { findRow } from "../../store/rows.ts";
import type { CommitRow, Project } from "../../store/tables.ts";
import { loadAssets } from "../computed.ts";
import { OPEN_STATES } from "../states.ts";

const BASES_TRIED = 10;
const BRANCHES = 20;

const querySchema = pagingSchema.extend({
  branch: branchField.optional().describe("Default: the project's default branch."),
  sha: shaField.optional().describe("Default: the branch's newest commit."),
  base: shaField.optional().describe("What a function has changed since. Default: the branch's oldest commit here."),
  status: z.enum(ASSET_STATUSES).optional(),
});

const assetsSchema = z.object({
  branch: z.string(),
  sha: z.string(),
  complete: z.boolean().describe("False where the commit could not be run, or only in part. Work may be missing then."),
  reasons: z.array(z.string()).describe("Why it is not complete."),
  lastComplete: z
    .string()
    .nullable()
    .describe("Where it is not, the newest commit that is. Ask again with it as `sha`."),
  base: z.string().nullable().describe("Null where there is no earlier commit, so that no change is known."),
  counts: z.record(z.enum(ASSET_STATUSES), z.int()),
  items: z.array(assetSchema),
  total: z.int(),
  next: z.int().nullable(),
});
type Assets = z.infer<typeof assetsSchema>;

/** The oldest, so that a changed function stays on the list until it gets an owner. */
async function oldestBaseline(
  service: Service,
  { projectId, sha }: CommitRow,
  branch: string,
): Promise<CommitRow | undefined> {
  const total = await countCommits(service.db, projectId, { branch });
  const rows = await listCommits(
    service.db,
    projectId,
    { branch },
    { limit: BASES_TRIED, offset: Math.max(0, total - BASES_TRIED) },
  );
  for (const row of rows.reverse()) {
    if (row.sha === sha) break;
    if (isComparable(await summarise(service, row))) return row;
  }
  return undefined;
}

async function completenessOf(
  service: Service,
  commit: CommitRow,
  branch: string,
): Promise<Pick<Assets, "complete" | "reasons" | "lastComplete">> {
  const { complete, incomplete, verdict, reasons } = await summarise(service, commit);
  if (complete) return { complete, reasons: [], lastComplete: null };
  const why = { complete, reasons: verdict === "INCONCLUSIVE" ? reasons : [`${incomplete}.`] };
  const rows = await listCommits(service.db, commit.projectId, { branch }, { limit: BASES_TRIED, offset: 0 });
  for (const row of rows) if ((await summarise(service, row)).complete) return { ...why, lastComplete: row.sha };
  return { ...why, lastComplete: null };
}

async function assetsOn(
  service: Service,
  project: Project,
  query: z.infer<typeof querySchema>,
): Promise<Assets | undefined> {
  const { branch = project.defaultBranch, status } = query;
  const commit = await (query.sha
    ? requireCommit(service, project, query.sha)
    : newestOn(service.db, project.id, branch));
  if (!commit) return undefined;
  const base = await (query.base
    ? requireBaseline(service, project, query.base)
    : oldestBaseline(service, commit, branch));
  const stored = { commit: await locate(service, commit), base: base && (await locate(service, base)) };
  const all = await service.compute.run(commit.projectId, "analysing", loadAssets, stored);
  const waiting = await service.db
    .selectFrom("candidates")
    .select(["id", "path"])
    .where("projectId", "=", project.id)
    .where("state", "in", OPEN_STATES)
    .execute();
  const candidates = new Map(waiting.map(({ id, path }) => [withoutExtension(path), id]));
  const having = (wanted?: Asset["status"]): Asset[] => all.filter((asset) => !wanted || asset.status === wanted);
  const shown = cutPage(having(status), query);
  return {
    ...shown,
    branch,
    sha: commit.sha,
    ...(await completenessOf(service, commit, branch)),
    base: base?.sha ?? null,
    counts: Object.fromEntries(ASSET_STATUSES.map((each) => [each, having(each).length])) as Assets["counts"],
    items: shown.items.map((asset) => ({ ...asset, candidate: candidates.get(withoutExtension(asset.path)) ?? null })),
  };
}

const TAGS: Record<Asset["status"], { word: string; look: string }> = {
  broken: { word: "broken", look: "bad" },
  "lost-target": { word: "lost target", look: "lost" },
  unowned: { word: "changed, no owner", look: "warn" },
  "not-run": { word: "not run", look: "" },
  passing: { word: "passing", look: "good" },
};

export function assetRoutes(app: App): void {
  projectRoute(
    app,
    {
      method: "get",
      path: "/assets",
      summary: "A branch's owner tests, those that broke or lost their target, and changed functions with no owner",
      needs: "read",
      query: querySchema,
      returns: assetsSchema,
    },
    async ({ service, project, query }) => {
      const assets = await assetsOn(service, project, query);
      if (!assets) throw new Problem(404, "No commit of this branch has been published. Watch it, or upload a run.");
      return assets;
    },
  );

  app.get("/p/:project/assets", async (c) => {
    const project = await authorize(c, "read");
    const service = c.get("service");
    const query = readQuery(c, querySchema);
    const { branch = project.defaultBranch, sha, base, status } = query;
    const assets = await assetsOn(service, project, query);
    const link = (changes: Record<string, string | number | undefined>): string => {
      const given = Object.entries({ branch, sha, base, status, ...changes }).filter(
        ([, value]) => value !== undefined,
      );
      return `?${new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]))}`;
    };
    const branches = await listBranches(service.db, project.id);
    const reviews = may(c.get("caller"), project, "review");

    return page(
      c,
      "review/assets",
      { title: "Assets", project, tab: "Assets", assets: ["review.css"] },
      {
        branch,
        reviews,
        // Git's words may name the remote.
        pollFault: reviews && (await findRow(service.db, "repositories", { projectId: project.id }))?.pollFault,
        branches: branches.slice(0, BRANCHES).map((name) => ({
          name,
          url: link({ branch: name, sha: undefined, base: undefined }),
          current: name === branch,
        })),
        assets: assets && {
          ...assets,
          short: short(assets.sha),
          shortBase: assets.base && short(assets.base),
          lastComplete: assets.lastComplete && {
            short: short(assets.lastComplete),
            url: link({ sha: assets.lastComplete }),
          },
          items: assets.items.map((item) => ({ ...item, tag: TAGS[item.status] })),
          next: assets.next && link({ offset: assets.next }),
          filters: [
            {
              word: "all",
              count: Object.values(assets.counts).reduce((a, b) => a + b),
              query: link({ status: undefined }),
              current: !status,
            },
            ...ASSET_STATUSES.map((each) => ({
              ...TAGS[each],
              count: assets.counts[each],
              query: link({ status: each }),
              current: each === status,
            })),
          ],
        },
      },
    );
  });
}
