import type { Count } from "../../src/model/primitives.ts";
import type { FunctionReport } from "../../src/model/report.ts";
import { isUnder } from "../../src/render/folder-tree.ts";
import { linkToFile } from "../../src/render/links.ts";
import { counted, figure } from "../../src/render/numbers.ts";
import type { Project } from "../data/project.ts";
import { MarkButton } from "../marks/mark-button.tsx";
import { Covered, Fraction, FunctionLink, Nothing, shareKey } from "../parts/labels.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Chips, type Choice, chosenOf, matcher, Toolbar } from "../parts/toolbar.tsx";
import { STATE_CHOICES } from "./files.tsx";
import { Crumbs, Head, Sides, type View } from "./view.tsx";

const CHOICES: Choice<FunctionReport>[] = [
  ...STATE_CHOICES,
  { value: "unowned", label: "No owner", keeps: ({ owners }) => owners.length === 0 },
];

function killColumn(title: string, by: "byOwner" | "byAny", look: string): Column<FunctionReport> {
  const count = ({ kills, owners }: FunctionReport): Count | undefined =>
    kills && (by === "byAny" || owners.length > 0) ? { covered: kills[by], total: kills.total } : undefined;
  return { title, look, order: (row) => shareKey(count(row)), cell: (row) => <Fraction count={count(row)} /> };
}

function columnsOf({ mutants, perTest }: Project): Column<FunctionReport>[] {
  const missed = ({ lines }: FunctionReport): number => lines.total - lines.covered;
  const tests: Column<FunctionReport> = {
    title: "Tests",
    look: "num wide",
    descending: true,
    order: (row) => row.tests,
    cell: (row) => (row.tests === null || row.state === "collection-failed" ? <Nothing /> : figure(row.tests)),
  };
  return [
    {
      title: "Function",
      order: (row) => row.name,
      cell: (row) => <FunctionLink {...row} />,
    },
    {
      title: "Owner",
      look: "wide owner-cell",
      order: (row) => row.owners[0],
      cell: ({ owners: [owner, ...others] }) =>
        owner ? (
          <a class="place" href={linkToFile(owner)} title={[owner, ...others].join("\n")}>
            {owner.split("/").at(-1)}
            {others.length > 0 && ` +${others.length}`}
          </a>
        ) : (
          <Nothing />
        ),
    },
    {
      title: "Covered",
      look: "fit",
      order: (row) => shareKey(row.lines, row.state),
      cell: (row) => <Covered state={row.state} lines={row.lines} branches={row.branches} />,
    },
    ...(mutants.length > 0
      ? [killColumn("Killed by owner", "byOwner", "num wide"), killColumn("By any", "byAny", "num")]
      : []),
    {
      title: "Lines",
      look: "num wide",
      descending: true,
      order: (row) => row.lines.total,
      cell: (row) => <Fraction count={row.lines} state={row.state} />,
    },
    {
      title: "Missed",
      look: "num wide",
      descending: true,
      order: missed,
      cell: (row) => (missed(row) && row.state !== "collection-failed" ? figure(missed(row)) : <Nothing />),
    },
    {
      title: "Branches",
      look: "num wide",
      order: (row) => shareKey(row.branches),
      cell: (row) => <Fraction count={row.branches} state={row.state} />,
    },
    ...(perTest ? [tests] : []),
    {
      title: "Mark",
      untitled: true,
      look: "num",
      cell: (row) => <MarkButton target={{ kind: "function", function: row }} />,
    },
  ];
}

export const functionsView: View = (project, route) => {
  const { q, state, sort = "-missed" } = route.query;
  const chosen = chosenOf(CHOICES, state);
  const matches = matcher(q);
  const matching = project.functions.filter(({ name, file }) => isUnder(file, route.path) && matches(name, file));
  return (
    <>
      <Head
        title={route.path ? <Crumbs path={route.path} /> : "Functions"}
        about={counted(matching.length, "function")}
      >
        <Sides project={project} route={route} />
      </Head>
      <div class="card">
        <Toolbar what="functions" filter={q}>
          <Chips name="state" choices={CHOICES} chosen={chosen} rows={matching} />
        </Toolbar>
        <Table rows={matching.filter(chosen.keeps)} columns={columnsOf(project)} sort={sort} />
      </div>
    </>
  );
};
