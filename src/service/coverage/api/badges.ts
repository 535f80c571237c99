import { z } from "zod";
import { renderBadge } from "../../../render/badge.ts";
import type { App, Exchange } from "../../http/context.ts";
import { branchField, shaField } from "../../http/fields.ts";
import { Problem } from "../../http/problem.ts";
import { projectRoute } from "../../http/route.ts";
import { newestOn } from "../../store/commits.ts";
import type { CommitRow } from "../../store/tables.ts";
import { requireCommit, summarise } from "../reports.ts";

const SVG = "image/svg+xml";

async function sendBadge(c: Exchange, commit: CommitRow): Promise<Response> {
  const { verdict, complete, totals, reasons } = await summarise(c.get("service"), commit);
  if (!totals) throw new Problem(500, reasons.join(" "));
  return c.body(renderBadge({ verdict, complete, totals }), 200, { "content-type": SVG });
}

export function badgeRoutes(app: App): void {
  const badge = { method: "get", needs: "badge", gives: SVG } as const;

  projectRoute(
    app,
    {
      ...badge,
      path: "/badge.svg",
      summary: "The badge of a branch's newest commit",
      query: z.object({ branch: branchField.optional() }),
    },
    async ({ c, service, project, query: { branch = project.defaultBranch } }) => {
      const commit = await newestOn(service.db, project.id, branch);
      if (!commit) throw new Problem(404, `Nothing is uploaded for branch ${branch}. Name another with ?branch=.`);
      return sendBadge(c, commit);
    },
  );

  projectRoute(
    app,
    { ...badge, path: "/commits/{sha}/badge.svg", summary: "A commit's badge", params: z.object({ sha: shaField }) },
    async ({ c, service, project, params }) => sendBadge(c, await requireCommit(service, project, params.sha)),
  );
}
