// The first page is already in the HTML. This draws every other view, and adds marks, keys and dialogs.
import { Fragment, render, type VNode } from "preact";
import { messageOf } from "../src/model/errors.ts";
import { loadChunk } from "./data/chunks.ts";
import { currentProject } from "./data/current.ts";
import { recall, remember } from "./data/storage.ts";
import { closeDialog, openDialog } from "./dialogs/dialog.tsx";
import { HelpDialog } from "./dialogs/help.tsx";
import { SearchDialog } from "./dialogs/search.tsx";
import { ShareDialog } from "./dialogs/share.tsx";
import { startKeys } from "./keys.ts";
import { MarkAlerts } from "./marks/alerts.tsx";
import { MarkButton } from "./marks/mark-button.tsx";
import { startMarks } from "./marks/store.ts";
import { type Route, startRouter } from "./router.ts";
import { baselineView } from "./views/baseline.tsx";
import { changeView } from "./views/change/change.tsx";
import { fileView } from "./views/file.tsx";
import { filesView } from "./views/files.tsx";
import { findingsView } from "./views/findings.tsx";
import { functionsView } from "./views/functions.tsx";
import { graphView } from "./views/graph.tsx";
import { marksView } from "./views/marks.tsx";
import { mutantsView } from "./views/mutants.tsx";
import { opinionsView } from "./views/opinions.tsx";
import { patchView } from "./views/patch.tsx";
import { testView } from "./views/test.tsx";
import { testsView } from "./views/tests.tsx";
import { Absent, type View } from "./views/view.tsx";

/** Each view, and the tab that it stands under. */
const VIEWS = new Map<string, [View, tab?: string]>([
  ["", [changeView]],
  ["findings", [findingsView]],
  ["files", [filesView]],
  ["file", [fileView, "files"]],
  ["graph", [graphView, "files"]],
  ["functions", [functionsView]],
  ["tests", [testsView]],
  ["test", [testView, "tests"]],
  ["mutants", [mutantsView]],
  ["patch", [patchView]],
  ["baseline", [baselineView]],
  ["opinions", [opinionsView]],
  ["marks", [marksView]],
]);

const root = document.documentElement;
const main = document.querySelector("main") as HTMLElement;
const firstTitle = document.title;
let latest: Route | undefined;
let visits = 0;

async function contentOf(route: Route): Promise<VNode | null> {
  // These two are in the HTML, but for the diff of a change.
  if (route.view === "" && !document.querySelector("[data-diff]")) return null;
  if (route.view === "overview") return null;
  const [view] = VIEWS.get(route.view) ?? [];
  try {
    return view ? await view(await currentProject(), route) : <Absent>This report has no such view.</Absent>;
  } catch (error) {
    return <Absent title="This view could not be shown">{messageOf(error)}</Absent>;
  }
}

async function show(asked: Route, arrived: boolean): Promise<void> {
  // In a report that is of no change, the overview is the first page.
  const route = asked.view === "overview" && !document.getElementById("project") ? { ...asked, view: "" } : asked;
  const first = latest === undefined;
  latest = route;
  const content = await contentOf(route);
  if (latest !== route) return;
  root.dataset.view = route.view;
  if (arrived && !first) {
    visits++;
    closeDialog();
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  }
  render(<Fragment key={visits}>{content}</Fragment>, document.getElementById("view") as HTMLElement);

  const tab = VIEWS.get(route.view)?.[1] ?? route.view;
  for (const link of document.querySelectorAll<HTMLElement>(".tabs a"))
    link.ariaCurrent = link.dataset.view === tab ? "page" : null;
  const heading = document.querySelector("#view h1")?.textContent;
  document.title = heading ? `${heading} · ${firstTitle}` : firstTitle;
}

const actions = {
  skip: () => main.focus(),
  search: async () => openDialog(<SearchDialog project={await currentProject()} />),
  help: () => openDialog(<HelpDialog />),
  async share() {
    const { service } = await loadChunk("core");
    if (service?.shares) openDialog(<ShareDialog service={service} url={service.shares} />);
  },
  theme() {
    const dark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    remember("theme", root.dataset.theme);
  },
};

async function addMarks(): Promise<void> {
  const core = await loadChunk("core");
  const findings = new Map(core.findings.map((finding) => [finding.id, finding]));
  await startMarks(core, currentProject);
  render(<MarkAlerts />, main.insertBefore(document.createElement("div"), main.firstChild));
  for (const slot of document.querySelectorAll<HTMLElement>(".mark-slot")) {
    const finding = findings.get(slot.dataset.finding ?? "");
    if (finding) render(<MarkButton target={{ kind: "finding", finding }} />, slot);
  }
}

root.dataset.theme = recall("theme") ?? "";
// A link to another view must not show the first page while that view is unpacked.
root.dataset.view = /^#\/./.test(location.hash) ? "loading" : "";
for (const [name, action] of Object.entries(actions)) {
  document.querySelector(`[data-action=${name}]`)?.addEventListener("click", action);
}
startKeys(actions);
void startRouter(show);
// Without its data, the first page still stands; any other view says what is missing.
addMarks().catch(() => {});
