import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Patch } from "../../src/model/report.ts";
import { linkToFile } from "../../src/render/links.ts";
import { counted, figure, linesText } from "../../src/render/numbers.ts";
import { lineFacts, partlyText } from "../data/line-facts.ts";
import type { OpenText, Project } from "../data/project.ts";
import { Excerpt, linesBetween, type Remark } from "../parts/code.tsx";
import { Ratio } from "../parts/labels.tsx";
import { byPlace, OrderMenu, type Orders, ordered, orderOf } from "../parts/order.tsx";
import { usePaged } from "../parts/paged.tsx";
import { ALL, Chips, type Choice, chosenOf, matcher, Toolbar } from "../parts/toolbar.tsx";
import { Absent, Card, Head, type View, type ViewProps } from "./view.tsx";

type Changed = Patch["files"][number];

const CONTEXT = 2;
const gapsOf = ({ missed, notRun, partial = [] }: Changed): number[] => [...missed, ...notRun, ...partial];

const ORDERS: Orders<Changed> = [
  { value: "", label: "Most missed first", compare: (a, b) => gapsOf(b).length - gapsOf(a).length },
  { value: "file", label: "By file", compare: (a, b) => byPlace({ file: a.path }, { file: b.path }) },
];

interface Kind {
  value: string;
  label: string;
  look: string;
  tone: string;
  linesIn(file: Changed, project: Project): number[];
}

/** The patch counts a line whose data was lost as not run. The two must not look alike. */
function notRunIn({ path, notRun }: Changed, project: Project, isLost: boolean): number[] {
  const stateAt = (line: number): unknown => (project.functionAt(path, line) ?? project.file(path))?.state;
  return notRun.filter((line) => (stateAt(line) === "collection-failed") === isLost);
}

function whollyCovered({ covered, partial }: Changed): number[] {
  const partly = new Set(partial);
  return covered.filter((line) => !partly.has(line));
}

const KINDS: Kind[] = [
  { value: "missed", label: "Missed", look: "is-missed", tone: "bad", linesIn: ({ missed }) => missed },
  { value: "partial", label: "Partly run", look: "is-partial", tone: "warn", linesIn: ({ partial = [] }) => partial },
  {
    value: "not-run",
    label: "Not run",
    look: "is-not-run",
    tone: "",
    linesIn: (file, project) => notRunIn(file, project, false),
  },
  {
    value: "collection-failed",
    label: "Collection failed",
    look: "is-collection-failed",
    tone: "lost",
    linesIn: (file, project) => notRunIn(file, project, true),
  },
  { value: "covered", label: "Covered", look: "changed", tone: "good", linesIn: whollyCovered },
];

function ChangedFile({ project, file, show }: { project: Project; file: Changed; show: string }): VNode {
  const { path, covered, missed, notRun, partial } = file;
  const [text, setText] = useState<OpenText>();
  // Without its text, a file is still listed by its line numbers.
  useEffect(() => void project.text(path).then(setText, () => {}), [file]);
  const facts = useMemo(() => text?.coverage && lineFacts(project, path, text.coverage), [text]);
  const kinds = KINDS.map((kind) => ({ ...kind, lines: kind.linesIn(file, project) }));
  const wanted = kinds.filter(({ value, lines }) => lines.length > 0 && (show === "" || value === show));
  const kindAt = new Map(kinds.flatMap((kind) => kind.lines.map((line) => [line, kind] as const)));
  const remark = (line: number): Remark | undefined => {
    const kind = kindAt.get(line);
    if (!kind) return undefined;
    const partly = facts?.partial.get(line);
    const words = partly ? `${kind.label}: ${partlyText(partly)}` : kind.label;
    return {
      look: kind.look,
      flag: (
        <a class={`tag ${kind.tone}`} href={linkToFile(path, line)}>
          {words}
        </a>
      ),
    };
  };
  const around = wanted
    .flatMap(({ lines }) => lines)
    .flatMap((line) => (text ? linesBetween(text, line - CONTEXT, line + CONTEXT) : []));
  const [lines, more] = usePaged(
    [...new Set(around)].sort((a, b) => a - b),
    120,
    path,
  );
  const total = counted(covered.length + missed.length + notRun.length, "changed line");
  return (
    <Card
      title={
        <a data-row href={linkToFile(path, wanted[0]?.lines[0])}>
          {path}
        </a>
      }
      aside={`${figure(covered.length)} of ${total} covered${partial ? `, ${figure(partial.length)} only in part` : ""}`}
    >
      {text?.lines ? (
        <Excerpt text={text} lines={lines} remark={remark} />
      ) : (
        <div class="card-body">
          {wanted.map(({ label, tone, lines: those }) => (
            <p key={label}>
              <span class={`tag ${tone}`}>{label}</span> <a href={linkToFile(path, those[0])}>{linesText(those)}</a>
            </p>
          ))}
        </div>
      )}
      {more}
    </Card>
  );
}

function Changes({ project, route, patch }: ViewProps & { patch: Patch }): VNode {
  const matches = matcher(route.query.q);
  const matching = patch.files.filter((file) => matches(file.path));
  const choices: Choice<Changed>[] = [
    { ...ALL, label: "All files" },
    ...KINDS.map(({ value, label, linesIn }) => ({
      value,
      label,
      keeps: (file: Changed) => linesIn(file, project).length > 0,
    })),
  ];
  const chosen = chosenOf(choices, route.query.show);
  const order = orderOf(ORDERS, route.query.sort);
  const [files, more] = usePaged(ordered(matching.filter(chosen.keeps), order), 15, "files");
  const { covered, missed, notRun, partial, base } = patch;
  const partly = partial ? `${figure(partial)} only in part` : undefined;
  const about = (
    <>
      <Ratio count={{ covered, total: covered + missed + notRun }} partly={partly} />
      <span>
        Of the coverable lines changed since <code>{base}</code>: {figure(covered)} covered{partly && ` (${partly})`},{" "}
        {figure(missed)} missed, {figure(notRun)} not run.
        {covered > 0 &&
          project.files.every(({ branches }) => branches === null) &&
          " This evidence has no branches, so a covered line may have run only in part."}
      </span>
    </>
  );
  return (
    <>
      <Head title="Patch" about={about} />
      <div class="stack">
        <div class="card">
          <Toolbar what="files" filter={route.query.q}>
            <Chips name="show" choices={choices} chosen={chosen} rows={matching} />
            <OrderMenu orders={ORDERS} chosen={order} />
          </Toolbar>
        </div>
        {files.map((file) => (
          <ChangedFile key={file.path} project={project} file={file} show={chosen.value} />
        ))}
        {files.length === 0 && (
          <p class="card empty">{patch.files.length > 0 ? "Nothing matches." : "No coverable line changed."}</p>
        )}
        {more}
      </div>
    </>
  );
}

export const patchView: View = (project, route) =>
  project.patch ? (
    <Changes project={project} route={route} patch={project.patch} />
  ) : (
    <Absent>It has no patch. Run with --base to see one.</Absent>
  );
