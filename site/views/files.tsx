import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Count } from "../../src/model/primitives.ts";
import { STATES, type State } from "../../src/model/words.ts";
import type { FileRow } from "../../src/render/chunks.ts";
import { type Branch, folderTree, isUnder } from "../../src/render/folder-tree.ts";
import { linkTo, linkToFile } from "../../src/render/links.ts";
import { counted, figure } from "../../src/render/numbers.ts";
import { STATE_WORDS } from "../../src/render/wording.ts";
import { Covered, Fraction, Nothing, StateLabel, shareKey } from "../parts/labels.tsx";
import { type Column, sorted, Table } from "../parts/table.tsx";
import { ALL, Chips, type Choice, chosenOf, matcher, Toolbar } from "../parts/toolbar.tsx";
import { setQuery } from "../router.ts";
import { Crumbs, Head, Sides, type View, type ViewProps } from "./view.tsx";

type Row = Branch<FileRow> & { depth: number; open: boolean };

/** Folders start open for as many levels as fit in about this many rows. */
const ROWS_AT_FIRST = 80;

export const STATE_CHOICES: Choice<{ state: State }>[] = [
  ALL,
  ...STATES.map((state) => ({
    value: state,
    label: <StateLabel state={state} />,
    keeps: (row: { state: State }) => row.state === state,
  })),
];

function openLevels(level: Branch<FileRow>[], rows = level.length): number {
  const next = level.flatMap((branch) => branch.children);
  return next.length === 0 || rows + next.length > ROWS_AT_FIRST ? 0 : 1 + openLevels(next, rows + next.length);
}

/** A folder takes the state that all its files share; otherwise it is measured, as far as it goes. */
function stateOf({ states }: Branch<FileRow>): State {
  const present = STATES.filter((state) => states[state] > 0);
  return states.measured > 0 ? "measured" : (present.findLast((state) => state !== "not-run") ?? "not-run");
}

function filesIn(branch: Branch<FileRow>): FileRow[] {
  return branch.file ? [branch.file] : branch.children.flatMap(filesIn);
}

function sumOf(branch: Branch<FileRow>, countOf: (file: FileRow) => Count | null): Count {
  const sum = { covered: 0, total: 0 };
  for (const count of filesIn(branch).map(countOf)) {
    sum.covered += count?.covered ?? 0;
    sum.total += count?.total ?? 0;
  }
  return sum;
}

function Name({ row, toggle }: { row: Row; toggle(path: string): void }): VNode {
  const { name, path, file, depth, open, states } = row;
  const others = file ? [] : STATES.filter((state) => state !== "measured" && states[state] > 0);
  return (
    <div class="branch" style={{ "--depth": depth }}>
      {file ? (
        <span class="twist" />
      ) : (
        <button
          class="twist"
          type="button"
          aria-expanded={open}
          aria-label={`Contents of ${name}`}
          onClick={() => toggle(path)}
        />
      )}
      <a data-row class={file ? undefined : "folder-name"} href={file ? linkToFile(path) : linkTo("files", path)}>
        {name}
      </a>
      {!file && (
        <span class="count wide">
          {[
            counted(
              STATES.reduce((sum, state) => sum + states[state], 0),
              "file",
            ),
            ...others.map((state) => `${states[state]} ${STATE_WORDS[state].title.toLowerCase()}`),
          ].join(" · ")}
        </span>
      )}
    </div>
  );
}

function Files({ project, route }: ViewProps): VNode {
  const { q, state, sort = "-missed", toggled = "" } = route.query;
  const chosen = chosenOf(STATE_CHOICES, state);
  const matches = matcher(q);
  const matching = project.files.filter(({ path }) => isUnder(path, route.path) && matches(path));
  const tree = useMemo(() => folderTree(matching.filter(chosen.keeps), route.path), [q, state]);
  const flipped = new Set(toggled.split("\n").filter(Boolean));
  const toggle = (path: string): void => {
    if (!flipped.delete(path)) flipped.add(path);
    setQuery({ toggled: [...flipped].join("\n") });
  };
  const missed = ({ lines, file }: Row): number | undefined =>
    file?.state === "collection-failed" ? undefined : lines.total - lines.covered;
  const branchesOf = (row: Row): Count => sumOf(row, (file) => file.branches);
  const functionsOf = (row: Row): Count =>
    sumOf(row, ({ path, functions }) => ({
      covered: project.functionsIn(path).filter((each) => each.state === "measured").length,
      total: functions.count,
    }));
  const columns: Column<Row>[] = [
    {
      title: "Name",
      order: (row) => `${row.file ? 1 : 0} ${row.name}`,
      cell: (row) => <Name row={row} toggle={toggle} />,
    },
    {
      title: "Covered",
      look: "fit",
      order: (row) => shareKey(row.lines, stateOf(row)),
      cell: (row) => <Covered state={stateOf(row)} lines={row.lines} branches={branchesOf(row)} />,
    },
    {
      title: "Lines",
      look: "num wide",
      descending: true,
      order: (row) => row.lines.total,
      cell: (row) => <Fraction count={row.lines} state={stateOf(row)} />,
    },
    {
      title: "Missed",
      look: "num",
      descending: true,
      order: missed,
      cell: (row) => (missed(row) ? figure(missed(row) ?? 0) : <Nothing />),
    },
    {
      title: "Functions",
      look: "num wide",
      order: (row) => shareKey(functionsOf(row)),
      cell: (row) => <Fraction count={functionsOf(row)} state={stateOf(row)} />,
    },
    {
      title: "Branches",
      look: "num wide",
      order: (row) => shareKey(branchesOf(row)),
      cell: (row) => <Fraction count={branchesOf(row)} state={stateOf(row)} />,
    },
  ];
  // Where everything is in one deeper folder, that folder is the first row.
  const top = tree.name ? [tree] : tree.children;
  const levels = q || state ? Number.POSITIVE_INFINITY : Math.max(openLevels(top), tree.name ? 1 : 0);
  const rowsOf = (branches: Branch<FileRow>[], depth: number): Row[] =>
    sorted(
      branches.map((branch) => ({ ...branch, depth, open: depth < levels !== flipped.has(branch.path) })),
      columns,
      sort,
    ).flatMap((row) => [row, ...(row.open ? rowsOf(row.children, depth + 1) : [])]);
  return (
    <>
      <Head title={route.path ? <Crumbs path={route.path} /> : "Files"} about={counted(matching.length, "source file")}>
        <Sides project={project} route={route} />
      </Head>
      <div class="card tree">
        <Toolbar what="files" filter={q}>
          <Chips name="state" choices={STATE_CHOICES} chosen={chosen} rows={matching} />
        </Toolbar>
        <Table rows={rowsOf(top, 0)} columns={columns} sort={sort} presorted size={300} />
      </div>
    </>
  );
}

export const filesView: View = (project, route) => <Files project={project} route={route} />;
