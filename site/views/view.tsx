import type { ComponentChildren, VNode } from "preact";
import { linkTo, linkToFile } from "../../src/render/links.ts";
import type { Project } from "../data/project.ts";
import type { Route } from "../router.ts";

/** Loads what a route shows, and gives its content. It runs again whenever the query changes. */
export type View = (project: Project, route: Route) => VNode | Promise<VNode>;

export interface ViewProps {
  project: Project;
  route: Route;
}

export function Head({
  title,
  about,
  children,
}: {
  title: ComponentChildren;
  about?: ComponentChildren;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="page-head">
      <div>
        <h1>{title}</h1>
        {about && <div class="about">{about}</div>}
      </div>
      {children}
    </div>
  );
}

export function Card({
  title,
  aside,
  children,
}: {
  title: ComponentChildren;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card">
      <div class="card-head">
        <h2>{title}</h2>
        {aside && <p class="muted">{aside}</p>}
      </div>
      {children}
    </section>
  );
}

export function Absent({
  title = "Not in this report",
  children,
}: {
  title?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <>
      <Head title={title} />
      <p class="card empty">
        {children} <a href="#/">Go to the overview</a>.
      </p>
    </>
  );
}

/** A path whose folders are links. */
export function Crumbs({ path, plain }: { path: string; plain?: boolean }): VNode {
  const steps = path.split("/");
  return (
    <span class="crumbs">
      {steps.slice(0, -1).map((step, index) => (
        <span key={index} class="muted">
          {plain ? step : <a href={linkTo("files", steps.slice(0, index + 1).join("/"))}>{step}</a>}
          <span class="slash">/</span>
        </span>
      ))}
      {steps.at(-1)}
    </span>
  );
}

/** The ways to look at one file or folder. */
export function Sides({ project, route }: ViewProps): VNode {
  const { path, view } = route;
  const sides = [
    project.file(path) ? ["file", "Source", linkToFile(path)] : ["files", "Files", linkTo("files", path)],
    ...(project.hasFunctions ? [["functions", "Functions", linkTo("functions", path)]] : []),
    ...(project.perTest ? [["graph", "Graph", linkTo("graph", path)]] : []),
  ];
  return (
    <nav class="sides" aria-label="Views of this code">
      {sides.map(([name, label, href]) => (
        <a key={name} href={href} aria-current={name === view ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
}
