import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Trace } from "../../src/model/test-evidence.ts";
import { linkToFile, placeText } from "../../src/render/links.ts";
import { counted, figure } from "../../src/render/numbers.ts";
import { type CallNode, callTree, durationText, flatten } from "../data/call-tree.ts";
import { sequenceOf } from "../data/sequence.ts";
import { Diagram } from "../parts/diagram.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Card } from "./view.tsx";

function eventColumns({ callees }: Trace): Column<Trace["events"][number]>[] {
  return [
    { title: "At, µs", look: "num", cell: ([, , , time]) => figure(Math.round(time)) },
    { title: "Event", look: "fit", cell: ([entering]) => (entering ? "enter" : "leave") },
    { title: "Call", look: "num", cell: ([, id]) => id },
    { title: "Function", cell: ([, , callee]) => <code>{callees[callee]?.name}</code> },
  ];
}

export function TraceCards({ trace }: { trace: Trace }): VNode {
  const tree = useMemo(() => callTree(trace), [trace]);
  const { source, leftOut } = useMemo(() => sequenceOf(trace, tree), [tree]);
  const [closed, setClosed] = useState<CallNode[]>([]);
  if (tree.roots.length === 0)
    return (
      <Card title="Call tree">
        <p class="card-body muted">It was traced, and called no product function.</p>
      </Card>
    );

  const whole = tree.roots.reduce((sum, { total }) => sum + total, 0);
  const toggle = (node: CallNode): void =>
    setClosed(closed.includes(node) ? closed.filter((each) => each !== node) : [...closed, node]);
  const columns: Column<[CallNode, number]>[] = [
    {
      title: "Function",
      cell([node, depth]) {
        const callee = trace.callees[node.callee];
        return (
          <div class="branch" style={{ "--depth": Math.min(depth, 16) }}>
            {node.children.length === 0 ? (
              <span class="twist" />
            ) : (
              <button
                class="twist"
                type="button"
                aria-expanded={!closed.includes(node)}
                aria-label={`Calls from ${callee?.name}`}
                onClick={() => toggle(node)}
              />
            )}
            {callee && (
              <a data-row class="mono" href={linkToFile(callee.file, callee.line)}>
                {callee.name}
              </a>
            )}
            {callee && <span class="place wide">{placeText(callee)}</span>}
          </div>
        );
      },
    },
    {
      title: "Calls",
      look: "num",
      cell: ([{ calls }]) => (calls > 0 ? figure(calls) : <span class="muted">resumed</span>),
    },
    {
      title: "Share",
      look: "fit wide",
      cell: ([{ total }]) => (
        <svg class="meter time" aria-hidden="true">
          <rect width={`${Math.max(0, (total * 100) / (whole || 1))}%`} height="100%" />
        </svg>
      ),
    },
    { title: "Total", look: "num", cell: ([{ total }]) => durationText(total) },
    {
      title: "Own",
      look: "num",
      cell: ([{ self }]) => (self === null ? <span class="tag warn">unsure</span> : durationText(self)),
    },
  ];
  const sound = tree.problems.length === 0;
  return (
    <>
      <Card title="Call tree" aside={sound ? "Checked: each total is its own time plus its children’s" : undefined}>
        {!sound && (
          <p class="notice warn">
            <strong>These figures do not add up.</strong> {tree.problems.join(" ")} The raw events follow.
          </p>
        )}
        <Table rows={flatten(tree.roots, (node) => !closed.includes(node))} columns={columns} size={60} />
        <details class="card-foot raw" open={!sound}>
          <summary>{counted(trace.events.length, "raw event")}</summary>
          <Table rows={trace.events} columns={eventColumns(trace)} size={24} />
        </details>
      </Card>
      <Card
        title="Sequence"
        aside={`Calls from one caller are joined${leftOut > 0 ? `; ${figure(leftOut)} deeper or later rows are only in the tree` : ""}`}
      >
        <Diagram source={source} label="Sequence diagram of the calls" />
      </Card>
    </>
  );
}
