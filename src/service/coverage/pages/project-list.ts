import { z } from "zod";
import { authorizeService } from "../../access/authorize.ts";
import { readableProjects } from "../../access/project-routes.ts";
import type { App } from "../../http/context.ts";
import { projectField } from "../../http/fields.ts";
import { readForm } from "../../http/input.ts";
import { page } from "../../http/layout.ts";
import { saveProject } from "../../store/projects.ts";
import { loadHistory } from "../api/history.ts";
import { commitRow } from "./commit-row.ts";

const NEWEST = { limit: 1, offset: 0 };

export function projectListPages(app: App): void {
  app.get("/", async (c) => {
    const service = c.get("service");
    const caller = c.get("caller");
    const readable = await readableProjects(service.db, caller);
    if (!caller && readable.length === 0) return page(c, "sign-in", { title: "Sign in" }, { next: "/" });
    const projects: object[] = [];
    for (const project of readable) {
      const [onDefault] = (await loadHistory(service, project, { branch: project.defaultBranch }, NEWEST)).items;
      const newest = onDefault ?? (await loadHistory(service, project, {}, NEWEST)).items[0];
      const branch = onDefault && project.defaultBranch;
      projects.push({
        name: project.name,
        open: project.visibility === "public",
        branch,
        newest: newest && commitRow(project, newest),
      });
    }
    return page(c, "projects", { title: "Projects" }, { projects, mayCreate: caller?.admin });
  });

  app.post("/projects", async (c) => {
    authorizeService(c, "admin token");
    const { name } = await readForm(c, z.object({ name: projectField }));
    await saveProject(c.get("service").db, name);
    return c.redirect(`/p/${name}/settings`, 303);
  });
}
