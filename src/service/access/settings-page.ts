import { getCookie } from "hono/cookie";
import { counted } from "../../render/numbers.ts";
import { type App, type Exchange, originOf } from "../http/context.ts";
import { gitBranchField, idField } from "../http/fields.ts";
import { answerForm, changedSettings, numberIn, parseForm, requireAgreement } from "../http/form.ts";
import { valid } from "../http/input.ts";
import { confirmationPage, page, type Refused, timeText } from "../http/layout.ts";
import { redirectWithNotice } from "../http/notice.ts";
import { Problem } from "../http/problem.ts";
import { API } from "../http/route.ts";
import { derivedSecret, hashSecret, newId } from "../secrets.ts";
import { deleteProject, type ProjectSettings, saveProject, suitesExpectedBy } from "../store/projects.ts";
import { findRow } from "../store/rows.ts";
import type { Project, TokenRow } from "../store/tables.ts";
import { createToken, findToken, listTokens, PROJECT_SCOPES, revokeToken } from "../store/tokens.ts";
import { bearerOf, SESSION_COOKIE } from "./authenticate.ts";
import { authorize } from "./authorize.ts";
import { projectSettingsSchema } from "./project-routes.ts";
import { newTokenSchema, tokenView } from "./token-routes.ts";

const SCOPE_WORDS: Record<(typeof PROJECT_SCOPES)[number], string> = {
  read: "See reports, with their source",
  upload: "Send and withdraw uploads, and submit candidates",
  review: "Read, mark, share, and decide on candidates",
  admin: "Everything in this project",
  worker: "Take re-run jobs",
};

const VISIBILITY_WORDS: Record<Project["visibility"], string> = {
  private: "Private: everything needs a token or a role",
  badges: "Private, but anyone can see the badges",
  public: "Public: anyone can read reports and source",
};

const LABELS = {
  name: "Name",
  scopes: "Scopes",
  visibility: "Who can see it",
  defaultBranch: "Default branch",
  retentionDays: "Days to keep a commit",
  expectedSuites: "Suites that each commit waits for",
};

const formSchema = projectSettingsSchema
  .extend({ defaultBranch: gitBranchField })
  .partial({ expectedSuites: true })
  .strip();

const pathTo = ({ name }: Project): string => `/p/${name}/settings`;

function settingsOf(project: Project): ProjectSettings {
  const { visibility, defaultBranch, retentionDays } = project;
  return { visibility, defaultBranch, retentionDays, expectedSuites: suitesExpectedBy(project) };
}

async function settingsPage(
  c: Exchange,
  project: Project,
  { made, refused }: { made?: { name: string; secret: string }; refused?: Refused } = {},
): Promise<Response> {
  const { db, settings } = c.get("service");
  const tokens = (await listTokens(db, project.id)).map(tokenView);
  const stored = settingsOf(project);
  const shown = {
    ...stored,
    expectedSuites: stored.expectedSuites?.join("\n"),
    seen: JSON.stringify(stored),
    ...Object.fromEntries(refused?.fields ?? []),
  };
  const ticked = refused?.fields.has("name") ? refused.fields.getAll("scopes") : ["read"];
  return page(
    c,
    "settings",
    { title: "Settings", project, tab: "Settings", refused },
    {
      made,
      shown,
      once: newId(),
      tokens: tokens.map((token) => ({ ...token, scopes: token.scopes.join(", "), time: timeText(token.createdAt) })),
      scopes: Object.entries(SCOPE_WORDS).map(([name, words]) => ({ name, words, checked: ticked.includes(name) })),
      visibilities: Object.entries(VISIBILITY_WORDS).map(([name, words]) => ({
        name,
        words,
        chosen: name === shown.visibility,
      })),
      serviceRetention: settings.retentionDays ? `${settings.retentionDays} days` : "for ever",
      badge:
        project.visibility !== "private" && `![Proofline](${originOf(c)}${API}/projects/${project.name}/badge.svg)`,
    },
  );
}

/** What saving would do that cannot be taken back. */
function warningsOf(old: ProjectSettings, saved: ProjectSettings, serviceDays: number): string[] {
  const keeps = ({ retentionDays }: ProjectSettings): number => (retentionDays ?? serviceDays) || Infinity;
  const warnings: string[] = [];
  if (saved.visibility === "public" && old.visibility !== "public")
    warnings.push("Anyone who can reach this service could read the project's reports and source.");
  if (keeps(saved) < keeps(old))
    warnings.push(`Commits with no upload for ${counted(keeps(saved), "day")} would be deleted, within the hour.`);
  return warnings;
}

async function saveSettings(c: Exchange, project: Project, fields: URLSearchParams): Promise<Response> {
  const { db, settings } = c.get("service");
  const given = {
    ...Object.fromEntries(fields),
    retentionDays: numberIn(fields.get("retentionDays")) ?? null,
    expectedSuites: fields
      .get("expectedSuites")
      ?.split("\n")
      .flatMap((line) => line.trim() || []),
  };
  const old = settingsOf(project);
  const changes = changedSettings(fields, parseForm(formSchema, given, LABELS), old, LABELS);
  const warnings = warningsOf(old, { ...old, ...changes }, settings.retentionDays);
  if (warnings.length > 0) requireAgreement(fields, warnings.join(" "), "Save all the same");
  await saveProject(db, project.name, changes);
  return redirectWithNotice(c, pathTo(project), "The settings are saved.");
}

/**
 * No redirect follows, since the token must not travel in an address, so a reload sends the form again. The token
 * follows from that form and the session's secret: a repeat shows the same one, though only its hash is stored.
 */
async function makeToken(c: Exchange, project: Project, fields: URLSearchParams): Promise<Response> {
  const { db } = c.get("service");
  const given = { name: fields.get("name") ?? "", scopes: fields.getAll("scopes") };
  const { name, scopes } = parseForm(newTokenSchema(PROJECT_SCOPES), given, LABELS);
  const form = JSON.stringify([project.id, fields.get("once") || newId(), name, scopes]);
  const id = hashSecret(form).slice(0, 24);
  const secret = derivedSecret("plt_", bearerOf(c) || (getCookie(c, SESSION_COOKIE) as string), form);
  await createToken(db, project.id, name, scopes, { id, secret });
  if (await findToken(db, hashSecret(secret))) return settingsPage(c, project, { made: { name, secret } });
  throw new Problem(409, `This form has made the token ${name} before, and it is not shown again.`);
}

async function requireToken(c: Exchange, project: Project): Promise<TokenRow> {
  const id = valid(idField, c.req.param("id"), "path");
  const token = await findRow(c.get("service").db, "tokens", { projectId: project.id, id });
  if (!token) throw new Problem(404, "This project has no such token. Its Settings page lists them.");
  return token;
}

function deletionPage(c: Exchange, project: Project, refused?: Refused): Response {
  const frame = { title: `Delete ${project.name}?`, project, tab: "Settings", refused };
  return page(c, "delete-project", frame, { typed: refused?.fields.get("name") });
}

async function deleteNamedProject(c: Exchange, project: Project, fields: URLSearchParams): Promise<Response> {
  if (fields.get("name")?.trim() !== project.name)
    throw new Problem(400, `That is not the project's name. To delete it, type ${project.name}.`);
  await deleteProject(c.get("service").db, project.id);
  return redirectWithNotice(c, "/", `The project ${project.name} is deleted.`);
}

export function settingsPages(app: App): void {
  const forms = { "/p/:project/settings": saveSettings, "/p/:project/tokens": makeToken };
  for (const [path, act] of Object.entries(forms)) {
    app.get(path, async (c) => settingsPage(c, await authorize(c, "admin")));
    app.post(path, async (c) => {
      const project = await authorize(c, "admin");
      return answerForm(
        c,
        (fields) => act(c, project, fields),
        (refused) => settingsPage(c, project, { refused }),
      );
    });
  }

  app.on(["GET", "POST"], "/p/:project/tokens/:id/revoke", async (c) => {
    const project = await authorize(c, "admin");
    const { id, name, hash } = await requireToken(c, project);
    if (c.req.method === "POST") {
      await revokeToken(c.get("service").db, project.id, id);
      return redirectWithNotice(c, pathTo(project), `The token ${name} is revoked.`);
    }
    const own = hash === c.get("caller")?.key ? " You are signed in with it, so this signs you out." : "";
    return confirmationPage(c, project, "Settings", {
      title: `Revoke the token ${name}?`,
      consequence: `Whatever uses it is refused from then on. This cannot be undone.${own}`,
      button: "Revoke",
      back: pathTo(project),
    });
  });

  app.get("/p/:project/delete", async (c) => deletionPage(c, await authorize(c, "admin")));
  app.post("/p/:project/delete", async (c) => {
    const project = await authorize(c, "admin");
    return answerForm(
      c,
      (fields) => deleteNamedProject(c, project, fields),
      (refused) => deletionPage(c, project, refused),
    );
  });
}
