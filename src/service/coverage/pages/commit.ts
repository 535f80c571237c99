import { z } from "zod";
import { authorize, may } from "../../access/authorize.ts";
import type { App, Exchange } from "../../http/context.ts";
import { idField, shaField } from "../../http/fields.ts";
import { readQuery, valid } from "../../http/input.ts";
import { page, short, timeText } from "../../http/layout.ts";
import { API } from "../../http/route.ts";
import { DASHBOARD_HEADERS, sendGzipped } from "../../http/send.ts";
import { findCommit } from "../../store/commits.ts";
import type { CommitRow, Project } from "../../store/tables.ts";
import { listUploads, withdrawUpload } from "../../store/uploads.ts";
import { commitView } from "../api/history.ts";
import { uploadView } from "../api/uploads.ts";
import { ask, cachedBody, commitPath, locate, requireBaseline, requireCommit } from "../reports.ts";
import { renderCommitPage } from "../views.ts";
import { commitRow } from "./commit-row.ts";

const params = z.object({ sha: shaField });

function requireNamedCommit(c: Exchange, project: Project): Promise<CommitRow> {
  return requireCommit(c.get("service"), project, valid(params, c.req.param(), "path").sha);
}

async function dashboard(c: Exchange): Promise<Response> {
  const service = c.get("service");
  const project = await authorize(c, "read");
  const commit = await requireNamedCommit(c, project);
  const query = readQuery(c, z.object({ base: shaField.optional() }));
  const baseline = query.base ? await requireBaseline(service, project, query.base) : undefined;
  const reviews = may(c.get("caller"), project, "review");

  const api = `${API}/projects/${project.name}`;
  const sharing = reviews ? { shares: `${api}/commits/${commit.sha}/shares`, revoke: `${api}/shares` } : {};
  const links = {
    home: { label: project.name, url: `/p/${project.name}` },
    marks: `${api}/marks`,
    readOnly: !reviews,
    ...sharing,
  };
  const options = { source: true, title: project.name, commit: commit.sha, service: links };
  const body = await cachedBody(service, `page ${commit.revision} ${baseline?.revision} ${reviews}`, async () => {
    const base = baseline && (await locate(service, baseline));
    return ask(service, commit, renderCommitPage, (stored) => ({ commit: stored, base, options }));
  });
  return sendGzipped(c, body, DASHBOARD_HEADERS);
}

export function commitPages(app: App): void {
  app.get("/p/:project/commits/:sha", dashboard);

  app.get("/p/:project/commits/:sha/uploads", async (c) => {
    const service = c.get("service");
    const project = await authorize(c, "read");
    const commit = await requireNamedCommit(c, project);
    const uploads = (await listUploads(service.db, commit)).map(uploadView);
    return page(
      c,
      "uploads",
      { title: `Uploads of ${short(commit.sha)}`, project, tab: "History" },
      {
        commit: commitRow(project, await commitView(service, commit)),
        uploads: uploads.map((upload) => ({ ...upload, short: short(upload.id), time: timeText(upload.createdAt) })),
        mayWithdraw: may(c.get("caller"), project, "upload"),
      },
    );
  });

  app.post("/p/:project/commits/:sha/uploads/:id/withdraw", async (c) => {
    const { db } = c.get("service");
    const project = await authorize(c, "upload");
    const { sha, id } = valid(params.extend({ id: idField }), c.req.param(), "path");
    const key = { projectId: project.id, sha };
    await withdrawUpload(db, key, id);
    return c.redirect((await findCommit(db, key)) ? `${commitPath(project, sha)}/uploads` : `/p/${project.name}`, 303);
  });
}
