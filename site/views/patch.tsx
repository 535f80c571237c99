import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Patch } from "../../src/model/report.ts";
import { linkToFile } from "../../src/render/links.ts";
import { counted, figure, rangesText } from "../../src/render/numbers.ts";
import type { OpenText, Project } from "../data/project.ts";
import { Excerpt, linesBetween, type Remark } from "../parts/code.tsx";
import { Ratio } from "../parts/labels.tsx";
import { byPlace, OrderMenu, type Orders, ordered, orderOf } from "../parts/order.tsx";
import { usePaged } from "../parts/paged.tsx";
import { matcher, Toolbar } from "../parts/toolbar.tsx";
import { Absent, Card, Head, type View, type ViewProps } from "./view.tsx";

type Changed = Patch["files"][number];

const CONTEXT = 2;
const gapsOf = ({ missed, notRun }: Changed): number[] => [...missed, ...notRun];

const ORDERS: Orders<Changed> = [
  { value: "", label: "Most missed first", compare: (a, b) => gapsOf(b).length - gapsOf(a).length },
  { value: "file", label: "By file", compare: (a, b) => byPlace({ file: a.path }, { file: b.path }) },
];

function ChangedFile({ project, file }: { project: Project; file: Changed }): VNode {
  const [text, setText] = useState<OpenText>();
  // Without its text, a file is still listed by its line numbers.
  useEffect(() => void project.text(file.path).then(setText, () => {}), [file]);
  const remarkOf = (lines: number[], look: string, tone: string, words: string): [number, Remark][] =>
    lines.map((line) => [line, { look, flag: <span class={`tag ${tone}`}>{words}</span> }]);
  const remarks = new Map([
    ...remarkOf(file.covered, "changed", "good", "Covered"),
    ...remarkOf(file.missed, "is-missed", "bad", "Missed"),
    ...remarkOf(file.notRun, "is-not-run", "", "Not run"),
  ]);
  const around = text ? [...remarks.keys()].flatMap((line) => linesBetween(text, line - CONTEXT, line + CONTEXT)) : [];
  const [lines, more] = usePaged(
    [...new Set(around)].sort((a, b) => a - b),
    120,
    file.path,
  );
  const listed = Object.entries({ Missed: file.missed, "Not run": file.notRun, Covered: file.covered }).filter(
    ([, those]) => those.length > 0,
  );
  return (
    <Card
      title={
        <a data-row href={linkToFile(file.path, gapsOf(file)[0] ?? file.covered[0])}>
          {file.path}
        </a>
      }
      aside={`${figure(file.covered.length)} of ${counted(remarks.size, "changed line")} covered`}
    >
      {text?.lines ? (
        <Excerpt text={text} lines={lines} remark={(line) => remarks.get(line)} />
      ) : (
        <p class="card-body">{listed.map(([words, those]) => `${words}: ${rangesText(those)}.`).join(" ")}</p>
      )}
      {more}
    </Card>
  );
}

function Changes({ project, route, patch }: ViewProps & { patch: Patch }): VNode {
  const matches = matcher(route.query.q);
  const matching = patch.files.filter((file) => matches(file.path) && file.covered.length + gapsOf(file).length > 0);
  const order = orderOf(ORDERS, route.query.sort);
  const [files, more] = usePaged(ordered(matching, order), 15, "files");
  const { covered, missed, notRun, base } = patch;
  const about = (
    <>
      <Ratio count={{ covered, total: covered + missed + notRun }} />
      <span>
        Of the coverable lines changed since <code>{base}</code>: {figure(covered)} covered, {figure(missed)} missed,{" "}
        {figure(notRun)} not run.
      </span>
    </>
  );
  return (
    <>
      <Head title="Patch" about={about}>
        <Toolbar what="files" filter={route.query.q}>
          <OrderMenu orders={ORDERS} chosen={order} />
        </Toolbar>
      </Head>
      <div class="stack">
        {files.map((file) => (
          <ChangedFile key={file.path} project={project} file={file} />
        ))}
        {files.length === 0 && (
          <p class="card empty">{route.query.q ? "Nothing matches." : "No coverable line changed."}</p>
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
