import type { ComponentChildren, VNode } from "preact";
import type { Count } from "../../src/model/primitives.ts";
import type { FallenFunction } from "../../src/model/report.ts";
import { FATES, OUTCOMES, type Outcome, STATES, type State } from "../../src/model/words.ts";
import { FATE_WORDS, fallTexts } from "../../src/render/baseline-words.ts";
import type { GoneFinding } from "../../src/render/chunks.ts";
import { linkToFile, linkToTest, placeText } from "../../src/render/links.ts";
import { changeOf, figure, percentOf } from "../../src/render/numbers.ts";
import { testTitle } from "../../src/render/wording.ts";
import { Fraction, FunctionLink, Nothing, OutcomeTag, StateLabel, shareKey } from "../parts/labels.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { ALL, Chips, type Choice, chosenOf, matcher, Toolbar } from "../parts/toolbar.tsx";
import type { Route } from "../router.ts";
import { FindingGroups } from "./findings.tsx";
import { Absent, Card, Head, type View } from "./view.tsx";

interface Change<Value> {
  before: Value | null;
  after: Value | null;
}

interface ChangesProps<Value, Row> {
  title: string;
  rows: (Row & Change<Value>)[];
  name(row: Row & Change<Value>): ComponentChildren;
  show(value: Value): ComponentChildren;
  change?(before: Value, after: Value): string | undefined;
  /** Makes the table sortable, under its title in the URL's query. `rank` is what a value sorts by. */
  sorting?: { query: Route["query"]; text(row: Row): string; rank(value: Value): number | undefined };
}

function Changes<Value, Row>({ title, rows, name, show, change, sorting }: ChangesProps<Value, Row>): VNode | null {
  if (rows.length === 0) return null;
  const side = (value: Value | null, absent: string): ComponentChildren =>
    value === null ? <span class="muted">{absent}</span> : show(value);
  const points = ({ before, after }: Change<Value>): ComponentChildren =>
    (before !== null && after !== null && change?.(before, after)) || <Nothing />;
  const rank = (value: Value | null): number | undefined => (value === null ? undefined : sorting?.rank(value));
  const gain = ({ before, after }: Change<Value>): number | undefined => {
    const from = rank(before);
    const to = rank(after);
    return from === undefined || to === undefined ? undefined : to - from;
  };
  const sortKey = title.toLowerCase();
  const columns: Column<Row & Change<Value>>[] = [
    { title: "Name", order: sorting?.text, cell: (row) => <div class="what">{name(row)}</div> },
    {
      title: "Before",
      look: "num",
      order: sorting && ((row) => rank(row.before)),
      cell: (row) => side(row.before, "absent"),
    },
    {
      title: "Now",
      look: "num",
      order: sorting && ((row) => rank(row.after)),
      cell: (row) => side(row.after, "removed"),
    },
    ...(change ? [{ title: "Points", look: "num wide", order: sorting && gain, cell: points }] : []),
  ];
  return (
    <Card title={title} aside={figure(rows.length)}>
      <Table rows={rows} columns={columns} sort={sorting?.query[sortKey]} sortKey={sortKey} size={25} />
    </Card>
  );
}

const GONE_COLUMNS: Column<GoneFinding>[] = [
  {
    title: "Why",
    look: "fit",
    order: ({ fate }) => -FATES.indexOf(fate),
    cell: ({ fate }) => (
      <span class={`tag ${FATE_WORDS[fate].tone}`} title={FATE_WORDS[fate].meaning}>
        {FATE_WORDS[fate].title}
      </span>
    ),
  },
  { title: "Was", order: ({ title }) => title, cell: ({ title }) => title },
  {
    title: "On",
    order: placeText,
    cell: (finding) => (
      <div class="what">
        {finding.test !== undefined && testTitle(finding.test, finding.repeat)}{" "}
        <span class="place">{placeText(finding)}</span>
      </div>
    ),
  },
];

const FATE_CHOICES: Choice<GoneFinding>[] = [
  ALL,
  ...FATES.map((value) => ({
    value,
    label: FATE_WORDS[value].title,
    keeps: ({ fate }: GoneFinding) => fate === value,
  })),
];

function GoneFindings({ findings, query }: { findings: GoneFinding[]; query: Route["query"] }): VNode | null {
  if (findings.length === 0) return null;
  const chosen = chosenOf(FATE_CHOICES, query.fate);
  const fate = FATES.find((each) => each === chosen.value);
  return (
    <Card title="Findings that are gone" aside={fate ? FATE_WORDS[fate].meaning : "Not every way to lose one fixes it"}>
      <div class="toolbar">
        <Chips name="fate" choices={FATE_CHOICES} chosen={chosen} rows={findings} />
      </div>
      <Table
        rows={findings.filter(chosen.keeps)}
        columns={GONE_COLUMNS}
        sort={query.gone ?? "why"}
        sortKey="gone"
        size={25}
      />
    </Card>
  );
}

const FALLEN_COLUMNS: Column<FallenFunction>[] = [
  {
    title: "Function",
    order: ({ name }) => name,
    cell: (row) => <FunctionLink {...row} />,
  },
  { title: "Before", look: "num", order: ({ before }) => shareKey(before.lines), cell: (row) => fallTexts(row)[0] },
  {
    title: "Now",
    look: "num",
    order: ({ after }) => shareKey(after.lines, after.state),
    cell: (row) => (row.after.state === "measured" ? fallTexts(row)[1] : <StateLabel state={row.after.state} />),
  },
];

export const baselineView: View = (project, { query }) => {
  const { baseline, totals } = project;
  if (!baseline) return <Absent>It has no baseline. Run with --baseline to compare two reports.</Absent>;
  const matches = matcher(query.q);
  const fresh = new Set(baseline.newFindings);
  const raised = project.findings.filter(
    ({ id, file, test, code, title }) => fresh.has(id) && matches(file, test, code, title),
  );
  const gone = baseline.fixedFindings.filter(({ file, test, code, title }) => matches(file, test, code, title));
  const fallen = baseline.fallen?.filter(({ file, name }) => matches(file, name)) ?? [];
  const listed = new Set(fallen.map(({ file, name, line }) => `${file}\0${name}\0${line}`));
  // What is missing would read as a fall.
  const points = project.incomplete ? undefined : changeOf;
  const { verdict, totals: before } = baseline.before;
  const about = (
    <span>
      The verdict was <span class={`tag ${verdict}`}>{verdict}</span> and is now{" "}
      <span class={`tag ${project.verdict}`}>{project.verdict}</span>
    </span>
  );
  const linked = (present: unknown, href: string, name: string, repeat?: number): ComponentChildren =>
    present === null ? (
      name
    ) : (
      <a data-row href={href}>
        {testTitle(name, repeat)}
      </a>
    );
  return (
    <>
      <Head title="Since the baseline" about={about}>
        <Toolbar what="changes" filter={query.q} />
      </Head>
      <div class="stack">
        {project.incomplete && (
          <p class="card card-body">
            <strong>Incomplete.</strong> {project.incomplete} Code whose tests were left out is not listed as fallen.
          </p>
        )}
        <Changes
          title="Totals"
          rows={[
            { name: "Whole project", before: before.project, after: totals.project },
            { name: "Executed code", before: before.executed, after: totals.executed },
          ]}
          name={(row: { name: string }) => row.name}
          show={percentOf}
          change={points}
        />
        {raised.length > 0 && (
          <Card title="New findings">
            <FindingGroups project={project} findings={raised} />
          </Card>
        )}
        {fallen.length > 0 && (
          <Card title="Functions that fell" aside={figure(fallen.length)}>
            <Table rows={fallen} columns={FALLEN_COLUMNS} sort={query.fell} sortKey="fell" size={25} />
          </Card>
        )}
        <GoneFindings findings={gone} query={query} />
        <Changes
          title="Tests"
          rows={baseline.tests.filter(({ file, name }) => matches(file, name))}
          name={(row) => (
            <>
              {linked(row.after, linkToTest(row), row.name, row.repeat)} <span class="place">{row.file}</span>
            </>
          )}
          sorting={{ query, text: (row) => row.name, rank: (outcome: Outcome) => -OUTCOMES.indexOf(outcome) }}
          show={(outcome: Outcome) => <OutcomeTag outcome={outcome} />}
        />
        <Changes
          title="Functions"
          rows={baseline.functions.filter(
            ({ file, name, line }) => matches(file, name) && !listed.has(`${file}\0${name}\0${line}`),
          )}
          name={(row) => (
            <>
              <span class="mono">
                {linked(
                  row.after,
                  linkToFile(
                    row.file,
                    row.line ?? project.functionsIn(row.file).find(({ name }) => name === row.name)?.line,
                  ),
                  row.name,
                )}
              </span>{" "}
              <span class="place">{placeText(row)}</span>
            </>
          )}
          sorting={{ query, text: (row) => row.name, rank: (state: State) => -STATES.indexOf(state) }}
          show={(state: State) => <StateLabel state={state} />}
        />
        <Changes
          title="Files"
          rows={baseline.files.filter(({ path }) => matches(path))}
          name={(row) => linked(row.after, linkToFile(row.path), row.path)}
          sorting={{ query, text: (row) => row.path, rank: (count: Count) => shareKey(count) }}
          show={(count: Count) => <Fraction count={count} />}
          change={points}
        />
      </div>
    </>
  );
};
