import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { authorizeService } from "../../access/authorize.ts";
import { membersOf } from "../../access/person.ts";
import { readableProjects } from "../../access/project-routes.ts";
import type { App, Exchange } from "../../http/context.ts";
import { projectField } from "../../http/fields.ts";
import { answerForm, parseForm } from "../../http/form.ts";
import { page, type Refused } from "../../http/layout.ts";
import { redirectWithNotice } from "../../http/notice.ts";
import { Problem } from "../../http/problem.ts";
import { signInPage } from "../../http/problem-page.ts";
import type { Service } from "../../service.ts";
import { newestOn } from "../../store/commits.ts";
import { findProject, saveProject } from "../../store/projects.ts";
import type { Project } from "../../store/tables.ts";
import { commitView } from "../api/history.ts";
import { commitRow } from "./commit-row.ts";

/** How long the list waits for a commit that is still being analysed. */
const PATIENCE = 5000;

async function loadNewest(service: Service, project: Project): Promise<object> {
  const onDefault = await newestOn(service.db, project.id, project.defaultBranch);
  const row = onDefault ?? (await newestOn(service.db, project.id));
  const newest = row && (await commitView(service, row));
  return { branch: onDefault && project.defaultBranch, newest: newest && commitRow(project, newest) };
}

async function projectListPage(c: Exchange, refused?: Refused): Promise<Response> {
  const service = c.get("service");
  const caller = c.get("caller");
  const readable = await readableProjects(service.db, caller);
  if (!caller && readable.length === 0) return signInPage(c, "/");
  const late = sleep(PATIENCE, { analysing: true }, { ref: false });
  const projects = await Promise.all(
    readable.map(async (project) => ({
      name: project.name,
      open: project.visibility === "public",
      ...(await Promise.race([loadNewest(service, project), late])),
    })),
  );
  const roleless = caller?.person && !caller.admin && caller.grants.size === 0 && membersOf(caller.person);
  const context = { projects, roleless, mayCreate: caller?.admin, typed: refused?.fields.get("name") };
  return page(c, "projects", { title: "Projects", refused }, context);
}

async function createProject(c: Exchange, fields: URLSearchParams): Promise<Response> {
  const { db } = c.get("service");
  const { name } = parseForm(z.object({ name: projectField }), Object.fromEntries(fields), { name: "New project" });
  if (await findProject(db, name)) throw new Problem(409, `The project ${name} exists already. Choose another name.`);
  await saveProject(db, name);
  return redirectWithNotice(c, `/p/${name}/settings`, `The project ${name} is created.`);
}

export function projectListPages(app: App): void {
  app.on("GET", ["/", "/projects"], (c) => projectListPage(c));

  app.post("/projects", (c) => {
    authorizeService(c, "admin token");
    return answerForm(
      c,
      (fields) => createProject(c, fields),
      (refused) => projectListPage(c, refused),
    );
  });
}
