import type { ComponentChildren, VNode } from "preact";
import { groupBy } from "../../src/model/lists.ts";
import type { WaiverReport } from "../../src/model/report.ts";
import { mostTelling } from "../../src/model/telling.ts";
import type { ShownFinding } from "../../src/render/chunks.ts";
import { linkToFinding } from "../../src/render/links.ts";
import { counted, figure } from "../../src/render/numbers.ts";
import { findingTitle } from "../../src/render/wording.ts";
import type { Project } from "../data/project.ts";
import { MarkButton } from "../marks/mark-button.tsx";
import { LevelTag, PlaceLink } from "../parts/labels.tsx";
import { byPlace, OrderMenu, type Orders, ordered, orderOf } from "../parts/order.tsx";
import { usePaged } from "../parts/paged.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { ALL, Chips, type Choice, chosenOf, matcher, Toolbar } from "../parts/toolbar.tsx";
import { Card, Head, type View } from "./view.tsx";

const ORDERS: Orders<ShownFinding> = [
  { value: "", label: "Worst first" },
  { value: "file", label: "By file", compare: byPlace },
];

const WAIVER_COLUMNS: Column<WaiverReport>[] = [
  {
    title: "Use",
    look: "fit",
    order: ({ used }) => Number(!used),
    cell: ({ used }) => <span class={`tag ${used ? "warn" : ""}`}>{used ? "In use" : "Unused"}</span>,
  },
  {
    title: "Waives",
    order: ({ code }) => code,
    cell: (waiver) => (
      <div class="what">
        <code>{waiver.code}</code>
        <a data-row href={linkToFinding(waiver)}>
          {waiver.test === undefined ? "the whole file" : findingTitle(waiver)}
        </a>
        <PlaceLink file={waiver.file} line={waiver.line} />
      </div>
    ),
  },
  {
    title: "Its reason",
    order: ({ reason }) => reason,
    cell: ({ reason }) => reason || <span class="muted">none given</span>,
  },
];

function Group({ project, findings }: { project: Project; findings: ShownFinding[] }): VNode {
  const first = findings[0] as ShownFinding;
  const [shown, more] = usePaged(findings, 40, `${first.level} ${first.code} ${first.outranked}`);
  const alike = findings.every(({ message }) => message === first.message);
  const fresh = new Set(project.baseline?.newFindings);
  return (
    <div class="step">
      <h2>
        <LevelTag finding={first} /> {first.title} <span class="count">{figure(findings.length)}</span>{" "}
        <code class="muted wide">{first.code}</code>
      </h2>
      {alike && <p class="message">{first.message}</p>}
      <ul class="rows">
        {shown.map((finding, index) => (
          <li key={finding.id} class="row">
            <span class="what">
              <a data-row href={linkToFinding(finding)}>
                {findingTitle(finding)}
              </a>
              {fresh.has(finding.id) && <span class="tag">New</span>}
              {finding.known && <span class="tag">In the baseline</span>}
              {finding.line !== undefined || finding.test !== undefined ? (
                <PlaceLink file={finding.file} line={finding.line} />
              ) : null}
            </span>
            <MarkButton target={{ kind: "finding", finding }} />
            {!alike && finding.message !== shown[index - 1]?.message && <p class="message">{finding.message}</p>}
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}

export function FindingGroups({ project, findings }: { project: Project; findings: ShownFinding[] }): VNode {
  const groups = [...groupBy(findings, ({ level, code }) => `${level} ${code}`)];
  return (
    <>
      {groups.map(([key, group]) => (
        <Group key={key} project={project} findings={group} />
      ))}
    </>
  );
}

/** For working through one file at a time. */
function FindingsByFile({ findings }: { findings: ShownFinding[] }): VNode {
  const [shown, more] = usePaged(findings, 100, "findings");
  return (
    <>
      {[...groupBy(shown, ({ file }) => file)].map(([file, those]) => (
        <div key={file} class="step">
          <h2>{findingTitle({ file })}</h2>
          <ul class="rows">
            {those.map((finding) => (
              <li key={finding.id} class="row">
                <span class="what">
                  <span class={`tag ${finding.tone}`}>
                    {finding.label}: {finding.title}
                  </span>
                  <a data-row href={linkToFinding(finding)}>
                    {findingTitle(finding)}
                  </a>
                  {finding.line !== undefined && <span class="place">line {finding.line}</span>}
                </span>
                <MarkButton target={{ kind: "finding", finding }} />
                <p class="message">{finding.message}</p>
              </li>
            ))}
          </ul>
        </div>
      ))}
      {more}
    </>
  );
}

/** The findings on one test or file, each with its message. */
export function FindingNotices({ findings }: { findings: ShownFinding[] }): VNode | null {
  if (findings.length === 0) return null;
  return (
    <ul class="card rows notices">
      {findings.map((finding) => (
        <li key={finding.id} class="row">
          <span class="what">
            <LevelTag finding={finding} /> <strong>{finding.title}</strong> <span class="place">{finding.code}</span>
            {finding.test === undefined && finding.line !== undefined && (
              <a href={linkToFinding(finding)}>line {finding.line}</a>
            )}
          </span>
          <MarkButton target={{ kind: "finding", finding }} worded />
          <p class="message">{finding.message}</p>
        </li>
      ))}
    </ul>
  );
}

/** Findings on a test that has a more telling one. They are folded, so that one test gets one accusation. */
export function LesserFindings({
  findings,
  children,
}: {
  findings: ShownFinding[];
  children: ComponentChildren;
}): VNode | null {
  if (findings.length === 0) return null;
  return (
    <details class="card lesser">
      <summary>{counted(findings.length, "lesser finding")}, behind a more telling one on the same test</summary>
      {children}
    </details>
  );
}

const LEVEL_CHOICES: Choice<ShownFinding>[] = [
  { ...ALL, label: "Any level" },
  ...["Blocks", "Missing", "Warns", "Advises"].map((label) => ({
    value: label.toLowerCase(),
    label,
    keeps: (each: ShownFinding) => each.label === label,
  })),
];

export const findingsView: View = (project, { query: { q, code, level, show, sort, waivers: waiverSort } }) => {
  const choices: Choice<ShownFinding>[] = [
    ALL,
    ...[...groupBy(project.allFindings, (each) => each.code)].map(([value, [{ title }]]) => ({
      value,
      label: title,
      keeps: (each: ShownFinding) => each.code === value,
    })),
  ];
  const chosen = chosenOf(choices, code);
  const chosenLevel = chosenOf(LEVEL_CHOICES, level);
  const matches = matcher(q);
  const all = project.allFindings.filter((each) => matches(each.test, each.file, each.code, each.title, each.message));
  const matching = mostTelling(all);
  const order = orderOf(ORDERS, sort);
  const kept = ordered(matching.filter(chosen.keeps).filter(chosenLevel.keeps), order);
  const lesser = all.filter((each) => each.outranked && chosen.keeps(each) && chosenLevel.keeps(each));
  const blocking = project.findings.filter((each) => each.level === "block").length;
  const waivers = project.waivers.length > 0 && (
    <Card title="Waivers" aside="Comments that hold a finding back, or dismiss a mutant">
      <Table rows={project.waivers} columns={WAIVER_COLUMNS} sort={waiverSort} sortKey="waivers" />
    </Card>
  );
  return (
    <>
      <Head
        title="Findings"
        about={`${counted(blocking, "blocks", "block")}, ${counted(project.findings.length - blocking, "warns", "warn")}.`}
      />
      <div class="stack">
        {show === "waivers" && waivers}
        <div class="card">
          <Toolbar what="findings" filter={q}>
            <Chips name="level" choices={LEVEL_CHOICES} chosen={chosenLevel} rows={matching.filter(chosen.keeps)} />
            <OrderMenu orders={ORDERS} chosen={order} />
          </Toolbar>
          {project.findings.length > 0 && (
            <div class="toolbar">
              <Chips name="code" choices={choices} chosen={chosen} rows={matching.filter(chosenLevel.keeps)} />
            </div>
          )}
          {order.value === "file" ? (
            <FindingsByFile findings={kept} />
          ) : (
            <FindingGroups project={project} findings={kept} />
          )}
          {kept.length === 0 && (
            <p class="empty">{project.findings.length > 0 ? "Nothing matches." : "There are no findings."}</p>
          )}
        </div>
        <LesserFindings findings={lesser}>
          <FindingGroups project={project} findings={lesser} />
        </LesserFindings>
        {show !== "waivers" && waivers}
      </div>
    </>
  );
};
