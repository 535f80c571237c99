import { distinct } from "../../../model/lists.ts";
import { authorize } from "../../access/authorize.ts";
import type { App, Exchange } from "../../http/context.ts";
import { answerForm, changedSettings, numberIn, parseForm, requireAgreement } from "../../http/form.ts";
import { page, type Refused } from "../../http/layout.ts";
import { redirectWithNotice } from "../../http/notice.ts";
import { findRow } from "../../store/rows.ts";
import type { Project } from "../../store/tables.ts";
import { mirrorOf, tryFolder, tryRemote } from "./mirror.ts";
import { branchesIn } from "./names.ts";
import {
  type RepositorySettings,
  readRepositorySettings,
  repositorySchema,
  saveRepository,
  withChanges,
} from "./repository.ts";

const LABELS: Record<keyof RepositorySettings, string> = {
  url: "Address",
  folder: "The project's folder",
  ingestBranches: "Branches that an approval commits to",
  watchBranches: "Branches to watch",
  pollSeconds: "Seconds between looks",
  runCandidates: "Run candidates",
  mutate: "Try the mutants",
  publicPool: "Let the public pool take jobs",
  runs: "Runs of each candidate",
  capSeconds: "A job's time cap",
};
const BOXES = ["runCandidates", "mutate", "publicPool"];
const NUMBERS = ["runs", "capSeconds", "pollSeconds"];
const LISTS = ["ingestBranches", "watchBranches"];

const byName = (names: string[], value: (name: string) => unknown): object =>
  Object.fromEntries(names.map((name) => [name, value(name)]));

function settingsIn(fields: URLSearchParams): Partial<RepositorySettings> {
  const given = {
    ...(fields.has("url") && byName(["url", "folder"], (name) => fields.get(name)?.trim() ?? "")),
    ...byName(BOXES, (name) => fields.has(name)),
    ...byName(NUMBERS, (name) => numberIn(fields.get(name)) ?? null),
    ...byName(LISTS, (name) => branchesIn(fields.get(name))),
  };
  return parseForm(repositorySchema.partial(), given, LABELS);
}

async function repositoryPage(c: Exchange, project: Project, refused?: Refused): Promise<Response> {
  const { db } = c.get("service");
  const stored = await readRepositorySettings(db, project.id);
  const typed = refused && {
    ...Object.fromEntries(refused.fields),
    ...byName(BOXES, (name) => refused.fields.has(name)),
  };
  const shown = {
    ...stored,
    ingestBranches: stored.ingestBranches.join(" "),
    watchBranches: stored.watchBranches.join(" "),
    seen: JSON.stringify(stored),
    ...typed,
  };
  const pollFault = (await findRow(db, "repositories", { projectId: project.id }))?.pollFault;
  const frame = { title: "Repository", project, tab: "Repository", refused };
  return page(c, "review/repository", frame, { shown, pollFault, mayPoint: c.get("caller")?.admin });
}

async function saveForm(c: Exchange, project: Project, fields: URLSearchParams): Promise<Response> {
  const { db, settings } = c.get("service");
  const byServiceAdmin = Boolean(c.get("caller")?.admin);
  const old = await readRepositorySettings(db, project.id);
  const changes = changedSettings(fields, settingsIn(fields), old, LABELS);
  const saved = withChanges(old, changes, byServiceAdmin);
  const tries = ["url", "folder", ...LISTS].some((name) => name in changes);
  const branches = distinct([...saved.ingestBranches, ...saved.watchBranches]);
  const mirror = mirrorOf(settings, saved);
  const inUse = branches.length > 0 ? branches : [project.defaultBranch];
  const fault = tries && ((await tryRemote(mirror, branches)) ?? (await tryFolder(mirror, inUse)));
  // Git's words can differ from one try to the next, as with the time that it took.
  if (fault) requireAgreement(fields, fault, "Save all the same", `${saved.url} ${saved.folder} ${branches}`);
  await saveRepository(db, project.id, changes, byServiceAdmin);
  const notice =
    tries && !fault ? "The settings are saved, and the service can read the repository." : "The settings are saved.";
  return redirectWithNotice(c, `/p/${project.name}/repository`, notice);
}

export function repositoryPages(app: App): void {
  app.get("/p/:project/repository", async (c) => repositoryPage(c, await authorize(c, "admin")));

  app.post("/p/:project/repository", async (c) => {
    const project = await authorize(c, "admin");
    return answerForm(
      c,
      (fields) => saveForm(c, project, fields),
      (refused) => repositoryPage(c, project, refused),
    );
  });
}
