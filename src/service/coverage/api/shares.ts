import { z } from "zod";
import { nameOf } from "../../access/caller.ts";
import { type App, originOf } from "../../http/context.ts";
import { idField, isoTime, shaField, timeField } from "../../http/fields.ts";
import { cutPage, pageSchema, pagingSchema } from "../../http/paging.ts";
import { Problem } from "../../http/problem.ts";
import { projectRoute } from "../../http/route.ts";
import { ID_LENGTH } from "../../store/blobs.ts";
import { DAY } from "../../store/retention.ts";
import { createShare, listShares, revokeShare, shareState } from "../../store/shares.ts";
import type { ShareRow } from "../../store/tables.ts";
import { ask, requireCommit } from "../reports.ts";
import { renderSharedPage } from "../views.ts";

const shareSchema = z.object({
  id: z.string(),
  sha: z.string(),
  source: z.boolean(),
  values: z.boolean().describe("Whether it may show failures' values, as a link that 0.1.0 made does."),
  state: z.enum(["live", "expired", "revoked"]),
  createdBy: z.string(),
  createdAt: timeField,
  expiresAt: timeField.nullable(),
});
export type ShareView = z.infer<typeof shareSchema>;

const choicesSchema = z.strictObject({
  expiresInDays: z.number().positive().max(3650).nullable().default(30).describe("Null never expires."),
  source: z.boolean().default(false).describe("Whether the link shows the source code. None shows a failure's values."),
});

export function shareView(share: ShareRow): ShareView {
  const times = { createdAt: isoTime(share.createdAt), expiresAt: isoTime(share.expiresAt) };
  // A frozen page never changes, and only 0.1.0 stored one with no hash in its key.
  const values = share.pageBlob?.length === ID_LENGTH;
  // The schema drops the columns that readers may not see.
  return shareSchema.parse({ ...share, ...times, source: share.source === 1, values, state: shareState(share) });
}

export function shareRoutes(app: App): void {
  const ofCommit = { path: "/commits/{sha}/shares", needs: "review", params: z.object({ sha: shaField }) } as const;
  const list = { method: "get", query: pagingSchema, returns: pageSchema(shareSchema) } as const;

  projectRoute(
    app,
    {
      ...ofCommit,
      method: "post",
      summary: "Make a link to a frozen copy of this report",
      body: choicesSchema,
      status: 201,
      returns: shareSchema.extend({ url: z.string().describe("Given only this once.") }),
    },
    async ({ c, service, caller, project, params: { sha }, body: { source, expiresInDays } }) => {
      // The page is given no address on this service, so there is nothing else that it could open.
      const options = { source, title: project.name, commit: sha };
      const page = await ask(service, await requireCommit(service, project, sha), renderSharedPage, (commit) => ({
        commit,
        options,
      }));
      const expiresAt = expiresInDays === null ? null : Date.now() + Math.ceil(expiresInDays * DAY);
      const share = { projectId: project.id, sha, source: Number(source), createdBy: nameOf(caller), expiresAt };
      const { row, secret } = await createShare(service, share, page);
      return { ...shareView(row), url: `${originOf(c)}/s/${secret}` };
    },
  );

  projectRoute(
    app,
    { ...ofCommit, ...list, summary: "List a commit's live links" },
    async ({ service, project, params, query }) => {
      const all = (await listShares(service.db, project.id, params.sha)).map(shareView);
      return cutPage(
        all.filter(({ state }) => state === "live"),
        query,
      );
    },
  );

  projectRoute(
    app,
    { ...list, path: "/shares", summary: "List all links", needs: "review" },
    async ({ service, project, query }) => cutPage((await listShares(service.db, project.id)).map(shareView), query),
  );

  projectRoute(
    app,
    {
      method: "delete",
      path: "/shares/{id}",
      summary: "Revoke a link",
      needs: "review",
      params: z.object({ id: idField }),
    },
    async ({ service, project, params: { id } }) => {
      if (!(await revokeShare(service.db, project.id, id)))
        throw new Problem(404, `There is no link ${id}. List them to see their ids.`);
    },
  );
}
