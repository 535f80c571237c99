import { z } from "zod";
import { authorize } from "../../access/authorize.ts";
import type { App } from "../../http/context.ts";
import { readForm, valid } from "../../http/input.ts";
import { page } from "../../http/layout.ts";
import { projectRoute } from "../../http/route.ts";
import {
  DEFAULT_REPOSITORY,
  findRepository,
  repositorySchema,
  requireRepository,
  saveRepository,
} from "./repository.ts";

/** From a form's field. A branch's name holds no space. */
export function branchesIn(text = ""): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function settingsIn(form: Record<string, string>): object {
  const { url, folder } = form;
  return {
    ...(url !== undefined && { url: url.trim(), folder: folder?.trim() ?? "" }),
    ...Object.fromEntries(["runCandidates", "mutate", "publicPool"].map((name) => [name, name in form])),
    ...Object.fromEntries(["runs", "capSeconds", "pollSeconds"].map((name) => [name, Number(form[name])])),
    ...Object.fromEntries(["ingestBranches", "watchBranches"].map((name) => [name, branchesIn(form[name])])),
  };
}

export function repositoryRoutes(app: App): void {
  const changesSchema = repositorySchema.partial();
  const both = { path: "/repository", needs: "admin", returns: repositorySchema } as const;

  projectRoute(app, { ...both, method: "get", summary: "The repository's settings" }, async ({ service, project }) => {
    const { projectId: _, ...settings } = await requireRepository(service.db, project.id);
    return settings;
  });

  projectRoute(
    app,
    { ...both, method: "put", summary: "Change the settings that are given", creates: true, body: changesSchema },
    ({ service, caller, project, body }) => saveRepository(service.db, project.id, body, Boolean(caller?.admin)),
  );

  app.get("/p/:project/repository", async (c) => {
    const project = await authorize(c, "admin");
    const settings = (await findRepository(c.get("service").db, project.id)) ?? DEFAULT_REPOSITORY;
    return page(
      c,
      "review/repository",
      { title: "Repository", project, tab: "Repository" },
      {
        ...settings,
        ingestBranches: settings.ingestBranches.join(" "),
        watchBranches: settings.watchBranches.join(" "),
        mayPoint: c.get("caller")?.admin,
      },
    );
  });

  app.post("/p/:project/repository", async (c) => {
    const project = await authorize(c, "admin");
    const changes = valid(changesSchema, settingsIn(await readForm(c, z.record(z.string(), z.string()))), "form");
    await saveRepository(c.get("service").db, project.id, changes, Boolean(c.get("caller")?.admin));
    return c.redirect(`/p/${project.name}/repository`, 303);
  });
}
