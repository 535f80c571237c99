import { linkToFile, placeText } from "../../src/render/links.ts";
import { figure } from "../../src/render/numbers.ts";
import { EDGE_KINDS, type Edge, edgesOf, graphOf } from "../data/graph.ts";
import type { Project } from "../data/project.ts";
import { Diagram } from "../parts/diagram.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { matcher, Toolbar } from "../parts/toolbar.tsx";
import { Absent, Card, Crumbs, Head, Sides, type View } from "./view.tsx";

const EDGE_WORDS: Record<Edge["kind"], [title: string, meaning: string]> = {
  never: ["Never entered", "The owner file ran, and did not enter its function."],
  "off-target": ["Off-target", "What an owner file ran in place of its own function."],
  owned: ["Owned", "An owner entered its function."],
  incidental: ["Incidental", "A test entered a function that it does not own."],
};

const COLUMNS: Column<Edge>[] = [
  {
    title: "Edge",
    look: "fit",
    order: ({ kind }) => EDGE_KINDS.indexOf(kind),
    cell: ({ kind }) => <span class={`edge-key ${kind}`}>{EDGE_WORDS[kind][0]}</span>,
  },
  {
    title: "Test file",
    order: (edge) => edge.testFile,
    cell: ({ testFile }) => (
      <a data-row class="place" href={linkToFile(testFile)}>
        {testFile}
      </a>
    ),
  },
  {
    title: "Function",
    order: ({ to }) => to.name,
    cell: ({ to }) => (
      <div class="what">
        <a class="mono" href={linkToFile(to.file, to.line)}>
          {to.name}
        </a>
        <span class="place wide">{placeText(to)}</span>
      </div>
    ),
  },
  {
    title: "Tests",
    look: "num wide",
    descending: true,
    order: (edge) => edge.tests,
    cell: (edge) => figure(edge.tests),
  },
];

let last: { path: string; edges: Edge[] } | undefined;

/** Kept between keystrokes in the filter. */
function edgesAt(project: Project, path: string): Edge[] {
  if (last?.path !== path) last = { path, edges: edgesOf(project, path) };
  return last.edges;
}

export const graphView: View = (project, route) => {
  if (!project.perTest) return <Absent>This evidence does not say which test ran what, so there is no graph.</Absent>;
  const matches = matcher(route.query.q);
  const edges = edgesAt(project, route.path).filter(({ testFile, to }) => matches(testFile, to.name, to.file));
  const { source, drawn, links } = graphOf(edges);
  const colour = (svg: SVGSVGElement): void => {
    for (const element of svg.querySelectorAll<SVGElement>(".edge, .edgeLabel")) {
      const [, from, to] = element.dataset.id?.split("_") ?? [];
      element.classList.add(links.get(`${from} ${to}`) ?? "incidental");
    }
  };
  return (
    <>
      <Head
        title={route.path ? <Crumbs path={route.path} /> : "Graph"}
        about="Which test files entered which functions"
      >
        <Sides project={project} route={route} />
      </Head>
      <div class="stack">
        <div class="card">
          <Toolbar what="edges" filter={route.query.q}>
            {EDGE_KINDS.map((kind) => (
              <span key={kind} class={`edge-key ${kind}`} title={EDGE_WORDS[kind][1]}>
                {EDGE_WORDS[kind][0]}{" "}
                <span class="count">{figure(edges.filter((edge) => edge.kind === kind).length)}</span>
              </span>
            ))}
          </Toolbar>
          {drawn < edges.length && (
            <p class="notice">
              The picture has the {drawn} most telling of {figure(edges.length)} edges. Filter them, or choose a smaller
              folder; the table has them all.
            </p>
          )}
          {drawn > 0 ? (
            <Diagram source={source} label="Graph of tests and the functions that they entered" finish={colour} />
          ) : (
            <p class="empty">No test entered a function here.</p>
          )}
        </div>
        {drawn > 0 && (
          <Card title="Edges">
            <Table rows={edges} columns={COLUMNS} sort={route.query.sort} size={50} />
          </Card>
        )}
      </div>
    </>
  );
};
