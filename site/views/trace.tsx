import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Trace } from "../../src/model/test-evidence.ts";
import { linkToFile, placeText } from "../../src/render/links.ts";
import { counted, figure } from "../../src/render/numbers.ts";
import { type CallNode, callTree, durationText, flatten } from "../data/call-tree.ts";
import { type Call, callsOf, type Stretch } from "../data/calls.ts";
import { checkTree } from "../data/check-tree.ts";
import { sequenceOf } from "../data/sequence.ts";
import { placeLabels } from "../diagrams/sequence-labels.ts";
import { Diagram } from "../parts/diagram.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { useKept } from "../visit/visit.ts";
import { Card } from "./view.tsx";

const BAR_WIDTH = 300;

const TAGS: [words: string, meaning: string, fits: (node: CallNode) => boolean][] = [
  ["ran later", "The call above made this callback. What ran it was not seen.", ({ link }) => link === "later"],
  ["caller unknown", "A timer, a promise, an event or a library ran it.", ({ link }) => link === "unknown"],
  ["maybe another test’s", "Other tests ran at the same time.", ({ calls }) => calls.some(({ shared }) => shared)],
  ["unfinished", "Its time stops at the last event.", ({ calls }) => calls.some(({ unfinished }) => unfinished)],
];

const idOf = ({ calls }: CallNode): number => (calls[0] as Call).id;

function eventColumns({ callees }: Trace, calls: Call[]): Column<[Trace["events"][number], number]>[] {
  const byId = new Map(calls.map((call) => [call.id, call]));
  const wordFor = ([[entering, id], at]: [Trace["events"][number], number]): string => {
    const { first = at, last = at } = byId.get(id) ?? {};
    return entering ? (at === first ? "enter" : "resume") : at === last ? "leave" : "pause";
  };
  return [
    { title: "At, µs", look: "num", cell: ([[, , , time]]) => figure(Math.round(time)) },
    { title: "Event", look: "fit", cell: wordFor },
    { title: "Call", look: "num", cell: ([[, id]]) => id },
    { title: "Function", cell: ([[, , callee]]) => <code>{callees[callee]?.name}</code> },
  ];
}

/** One shape for stretches in order, however many: those that would touch are joined. */
function barPath(stretches: Stretch[], [start, end]: Stretch): string {
  const xOf = (time: number): number => Math.round(((time - start) * (BAR_WIDTH - 2)) / (end - start || 1));
  const bars: Stretch[] = [];
  for (const [from, to] of stretches) {
    const before = bars.at(-1);
    if (before && xOf(from) <= before[1]) before[1] = xOf(to) + 2;
    else bars.push([xOf(from), xOf(to) + 2]);
  }
  return bars.map(([from, to]) => `M${from} 0H${to}V1H${from}Z`).join("");
}

function Bars({ calls, whole, knowsPauses }: { calls: Call[]; whole: Stretch; knowsPauses: boolean }): VNode {
  const spans = calls.map(({ start, end }): Stretch => [start, end]);
  const running = calls.flatMap((call) => call.running);
  return (
    <svg class="call-bars" viewBox={`0 0 ${BAR_WIDTH} 1`} preserveAspectRatio="none" aria-hidden="true">
      <path class="under-way" d={barPath(spans, whole)} />
      {knowsPauses && <path class="running" d={barPath(running, whole)} />}
    </svg>
  );
}

function Sequence({ trace, calls }: { trace: Trace; calls: Call[] }): VNode {
  const { source, leftOut } = useMemo(() => sequenceOf(trace.callees, calls), [calls]);
  const rest = leftOut > 0 ? `; ${counted(leftOut, "call")} only in the tree` : "";
  return (
    <Card title="Sequence" aside={`Calls that overlap stand side by side${rest}`}>
      <Diagram source={source} label="Sequence diagram of the calls" finish={placeLabels} />
    </Card>
  );
}

export function TraceCards({ trace }: { trace: Trace }): VNode {
  const { calls, roots, problems } = useMemo(() => {
    const calls = callsOf(trace);
    const roots = callTree(calls);
    return { calls, roots, problems: checkTree(roots, trace) };
  }, [trace]);
  const [closed, setClosed] = useKept<number[]>("folded-calls", []);
  if (roots.length === 0)
    return (
      <Card title="Call tree">
        <p class="card-body muted">It was traced, and no call of a product function was recorded.</p>
      </Card>
    );

  const hasCallers = trace.calls !== undefined;
  const isChecked = hasCallers && problems.length === 0;
  const rows = flatten(roots, (node) => !closed.includes(idOf(node)));
  const tags = TAGS.filter(
    ([words, , fits]) => (hasCallers || words === "unfinished") && rows.some(([node]) => fits(node)),
  );
  const whole: Stretch = [calls[0]?.start ?? 0, trace.events.at(-1)?.[3] ?? 0];
  const timeOf = (node: CallNode, time: (call: Call) => number): string =>
    durationText(node.calls.reduce((sum, call) => sum + time(call), 0));
  const toggle = (node: CallNode): void =>
    setClosed(closed.includes(idOf(node)) ? closed.filter((id) => id !== idOf(node)) : [...closed, idOf(node)]);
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
                aria-expanded={!closed.includes(idOf(node))}
                aria-label={`Calls from ${callee?.name}`}
                onClick={() => toggle(node)}
              />
            )}
            <div class="callee">
              {callee && (
                <a data-row class="mono" href={linkToFile(callee.file, callee.line)}>
                  {callee.name}
                </a>
              )}
              {callee && <span class="place wide">{placeText(callee)}</span>}
              {tags.map(
                ([words, , fits]) =>
                  fits(node) && (
                    <span key={words} class="tag">
                      {words}
                    </span>
                  ),
              )}
            </div>
          </div>
        );
      },
    },
    { title: "Calls", look: "num", cell: ([node]) => figure(node.calls.length) },
    {
      title: "When",
      look: "fit",
      cell: ([node]) => <Bars calls={node.calls} whole={whole} knowsPauses={hasCallers} />,
    },
    { title: "Total", look: "num", cell: ([node]) => timeOf(node, ({ start, end }) => end - start) },
  ];
  if (isChecked) columns.push({ title: "Own", look: "num wide", cell: ([node]) => timeOf(node, ({ own }) => own) });
  return (
    <>
      <Card
        title={hasCallers ? "Call tree" : "Calls"}
        aside={isChecked ? "Checked: each caller shown was running when its call began" : undefined}
      >
        {!hasCallers && (
          <p class="notice warn">
            <strong>This trace has no callers.</strong> An earlier version of Proofline recorded it, so it shows only
            when each call began and ended.{trace.dropped > 0 && " Calls past the limit are missing."} Run with{" "}
            <code>--trace</code> again for a tree.
          </p>
        )}
        {hasCallers && !isChecked && (
          <p class="notice warn">
            <strong>The raw events do not bear out this tree.</strong> {problems.join(" ")}
          </p>
        )}
        <div class="calls">
          <Table rows={rows} columns={columns} size={60} />
        </div>
        {hasCallers && (
          <ul class="card-foot call-key">
            <li>
              <span class="swatch-running" /> running
            </li>
            <li>
              <span class="swatch-paused" /> paused at an await or a yield
            </li>
            {tags.map(([words, meaning]) => (
              <li key={words}>
                <span class="tag">{words}</span> {meaning}
              </li>
            ))}
          </ul>
        )}
        <details class="card-foot raw" open={hasCallers && !isChecked}>
          <summary>{counted(trace.events.length, "raw event")}</summary>
          <Table rows={trace.events.map((event, at) => [event, at])} columns={eventColumns(trace, calls)} size={24} />
        </details>
      </Card>
      {hasCallers && <Sequence trace={trace} calls={calls} />}
    </>
  );
}
