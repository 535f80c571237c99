import type { ContentfulStatusCode } from "hono/utils/http-status";
import { renderTemplate } from "../../render/template.ts";
import { may } from "../access/authorize.ts";
import type { Project } from "../store/tables.ts";
import type { Scope } from "../store/tokens.ts";
import { assetUrl } from "./assets.ts";
import type { Exchange } from "./context.ts";
import { type Problem, problemBody } from "./problem.ts";
import { HTML } from "./send.ts";

/** A project's tabs. Each path follows `/p/<project>`. */
const NAV: { label: string; path: string; needs: Scope }[] = [
  { label: "History", path: "", needs: "read" },
  { label: "Assets", path: "/assets", needs: "read" },
  { label: "Review", path: "/review", needs: "review" },
  { label: "Pool", path: "/pool", needs: "review" },
  { label: "Share links", path: "/shares", needs: "review" },
  { label: "Repository", path: "/repository", needs: "admin" },
  { label: "Settings", path: "/settings", needs: "admin" },
];

const POLICY =
  "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self' data:; font-src data:; " +
  "form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

export interface Frame {
  title: string;
  project?: Project;
  /** The label of the current tab. */
  tab?: string;
  status?: ContentfulStatusCode;
  /** Further bundles from `site/service/`, such as `review.js`. */
  assets?: string[];
}

/** Fills `templates/service/<template>.hbs`, which also gets `title`, `project` and `home`, and frames it. */
export function page(c: Exchange, template: string, frame: Frame, context: object = {}): Response {
  const { title, project, tab, status = 200, assets = [] } = frame;
  const caller = c.get("caller");
  const home = project && `/p/${project.name}`;
  const tabs = NAV.filter(({ needs }) => project && may(caller, project, needs));
  const urlsOf = (extension: string): string[] =>
    ["pages.css", ...assets].filter((name) => name.endsWith(extension)).map(assetUrl);
  const html = renderTemplate("service/layout", {
    title,
    project,
    caller,
    nav: tabs.map(({ label, path }) => ({ label, url: home + path, current: label === tab })),
    styles: urlsOf(".css"),
    scripts: urlsOf(".js"),
    content: renderTemplate(`service/${template}`, { title, project, home, ...context }),
  });
  return c.body(html, status, { "content-type": HTML, "content-security-policy": POLICY });
}

export function problemPage(c: Exchange, problem: Problem): Response {
  const { title, detail } = problemBody(problem);
  if (problem.status !== 401) return page(c, "problem", { title, status: problem.status }, { detail });
  const { pathname, search } = new URL(c.req.url);
  return page(
    c,
    "sign-in",
    { title: "Sign in", status: 401 },
    { next: c.req.method === "GET" ? pathname + search : "/" },
  );
}

/** The same for every reader: `2026-03-01 14:05 UTC`. */
export function timeText(time: string | number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

/** A hash or id as pages show it. */
export const short = (sha: string): string => sha.slice(0, 8);
