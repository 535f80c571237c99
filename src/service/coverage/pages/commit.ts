import { z } from "zod";
import { replacementsOf } from "../../../model/combine/attempts.ts";
import { authorize, may } from "../../access/authorize.ts";
import type { App, Exchange } from "../../http/context.ts";
import { idField, shaField } from "../../http/fields.ts";
import { readQuery, valid } from "../../http/input.ts";
import { confirmationPage, page, short, timeText } from "../../http/layout.ts";
import { redirectWithNotice } from "../../http/notice.ts";
import { Problem } from "../../http/problem.ts";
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
const uploadParams = params.extend({ id: idField });
const WITHDRAW = "/p/:project/commits/:sha/uploads/:id/withdraw";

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
  const pullRequest = commit.pullRequest ?? undefined;
  const options = { source: true, title: project.name, commit: commit.sha, pullRequest, service: links };
  const key = `page ${commit.revision} ${baseline?.revision} ${reviews} ${pullRequest}`;
  const body = await cachedBody(service, key, async () => {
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
    const replacements = replacementsOf(uploads.flatMap(({ parts }) => parts));
    return page(
      c,
      "uploads",
      { title: `Uploads of ${short(commit.sha)}`, project, tab: "History" },
      {
        commit: commitRow(project, await commitView(service, commit)),
        uploads: uploads.map((upload) => ({
          ...upload,
          parts: upload.parts.map((part) => ({ ...part, replaced: replacements.has(part) })),
          short: short(upload.id),
          time: timeText(upload.createdAt),
        })),
        mayWithdraw: may(c.get("caller"), project, "upload"),
      },
    );
  });

  app.get(WITHDRAW, async (c) => {
    const project = await authorize(c, "upload");
    const { sha, id } = valid(uploadParams, c.req.param(), "path");
    const uploads = await listUploads(c.get("service").db, { projectId: project.id, sha });
    const upload = uploads.find((each) => each.id === id);
    if (!upload) throw new Problem(404, `Commit ${short(sha)} has no such upload. It may have been withdrawn.`);
    const effect =
      uploads.length > 1
        ? "The commit is judged again without it."
        : "It is the only one, so the commit leaves the history.";
    return confirmationPage(c, project, "History", {
      title: `Withdraw upload ${short(id)} of ${short(sha)}?`,
      consequence: `${upload.uploadedBy} sent it at ${timeText(upload.createdAt)}. ${effect} Only sending it again brings it back.`,
      button: "Withdraw",
      back: `${commitPath(project, sha)}/uploads`,
    });
  });

  app.post(WITHDRAW, async (c) => {
    const { db } = c.get("service");
    const project = await authorize(c, "upload");
    const { sha, id } = valid(uploadParams, c.req.param(), "path");
    const key = { projectId: project.id, sha };
    await withdrawUpload(db, key, id);
    const next = (await findCommit(db, key)) ? `${commitPath(project, sha)}/uploads` : `/p/${project.name}`;
    return redirectWithNotice(c, next, `Upload ${short(id)} is withdrawn.`);
  });
}
