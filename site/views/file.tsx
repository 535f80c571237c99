import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { groupBy } from "../../src/model/lists.ts";
import type { FileRow } from "../../src/render/chunks.ts";
import { counted, figure, rangesOf } from "../../src/render/numbers.ts";
import { isGap, LINE_WORDS, type LineFacts, type LineKind, lineFacts, partlyText } from "../data/line-facts.ts";
import type { OpenText, Project, Test } from "../data/project.ts";
import { markText } from "../marks/mark-button.tsx";
import { type Marks, useMarks } from "../marks/store.ts";
import { testKey } from "../marks/subjects.ts";
import { Covered, StateLabel, TestLink } from "../parts/labels.tsx";
import { setQuery } from "../router.ts";
import { FindingNotices } from "./findings.tsx";
import { functionSummary, LinePanel, Outline } from "./line-panel.tsx";
import { type Listing, nextGap, Source } from "./source.tsx";
import { Absent, Crumbs, Head, Sides, type View, type ViewProps } from "./view.tsx";

function listingOf(project: Project, text: OpenText, facts: LineFacts | undefined, marks: Marks, by?: Test): Listing {
  const { path } = text;
  const byLine = facts?.byLine ?? new Map();
  const partial = facts?.partial ?? new Map();
  const starts = groupBy(project.functionsIn(path), (each) => each.line);
  const survivors = groupBy(
    project.mutants.filter((each) => each.file === path && each.status === "survived"),
    (each) => each.line,
  );
  const findings = groupBy(
    project.findings.filter((each) => each.file === path),
    (each) => each.line,
  );
  return {
    text,
    facts: byLine,
    partial,
    lines:
      text.lines?.map((_, index) => index + 1) ??
      [...new Set([...starts.keys(), ...byLine.keys(), ...partial.keys()])].sort((a, b) => a - b),
    traced: by && facts?.linesOf(by.index),
    lens: (line) =>
      starts.get(line)?.map((each) => (
        <span key={each.name}>
          <strong>{each.name}</strong> {each.state !== "measured" && <StateLabel state={each.state} />}{" "}
          {functionSummary(each)}
        </span>
      )),
    flags(line): ComponentChildren {
      const branches = partial.get(line);
      const survived = survivors.get(line);
      const placed = marks.on({ kind: "line", file: path, line });
      const flags = [
        branches && ["warn", partlyText(branches)],
        survived && ["warn", counted(survived.length, "survivor")],
        ...new Map(findings.get(line)?.map((each) => [each.code, [each.tone, each.title]])).values(),
        placed && ["marked", markText(placed)],
      ].filter((flag) => flag !== undefined);
      return (
        flags.length > 0 &&
        flags.map(([tone, words]) => (
          <span key={words} class={`tag ${tone}`}>
            {words}
          </span>
        ))
      );
    },
  };
}

/** Where in the file its gaps are, from its first line to its last. */
function Ruler({ listing: { facts, partial, lines }, selected }: { listing: Listing; selected?: number }): VNode {
  const at = (line: number): string => `${((line - 1) * 100) / (lines.at(-1) ?? 1)}%`;
  const gaps = rangesOf([...facts].filter(([, fact]) => isGap(fact)).map(([line]) => line));
  const spans = [
    ...rangesOf([...partial.keys()].sort((a, b) => a - b)).map(([from, to]) => ({ from, to, kind: "partial" })),
    ...gaps.map(([from, to]) => ({ from, to, kind: facts.get(from)?.kind })),
  ];
  return (
    <div class="ruler" aria-hidden="true">
      {spans.map(({ from, to, kind }) => (
        <button
          key={from}
          type="button"
          tabIndex={-1}
          class={`is-${kind}`}
          title={`Line ${from}`}
          style={{ left: at(from), width: at(to - from + 2) }}
          onClick={() => setQuery({ line: from })}
        />
      ))}
      {selected && <span style={{ left: at(selected) }} />}
    </div>
  );
}

function Legend({ listing, selected, owned }: { listing: Listing; selected?: number; owned: boolean }): VNode {
  const kinds = groupBy([...listing.facts.values()], (fact) => fact.kind);
  const step = (direction: 1 | -1): void => setQuery({ line: nextGap(listing, selected, direction) });
  return (
    <div class="legend">
      <strong class="mono wide">{listing.text.path.split("/").at(-1)}</strong>
      {(Object.keys(LINE_WORDS) as LineKind[])
        .filter((kind) => kinds.has(kind))
        .map((kind) => (
          <span key={kind} title={LINE_WORDS[kind].meaning}>
            <span class={`key is-${kind}`} />{" "}
            {kind === "stranger" && !owned ? "Run by tests; no owner" : LINE_WORDS[kind].title}{" "}
            <span class="count">{figure(kinds.get(kind)?.length ?? 0)}</span>
          </span>
        ))}
      {listing.partial.size > 0 && (
        <span title="It ran, and a branch or a function on it did not.">
          <span class="key is-partial" /> Partly run <span class="count">{figure(listing.partial.size)}</span>
        </span>
      )}
      {nextGap(listing, undefined, 1) !== undefined && (
        <button class="button scripted" type="button" onClick={() => step(1)}>
          Next gap <kbd class="wide">n</kbd>
        </button>
      )}
      {listing.lines.length > 60 && <Ruler listing={listing} selected={selected} />}
    </div>
  );
}

function About({ file: { state, lines, branches } }: { file: FileRow }): VNode {
  return (
    <>
      <Covered state={state} lines={lines} branches={branches} />
      <span>
        {state === "collection-failed"
          ? counted(lines.total, "line")
          : `${figure(lines.covered)} of ${counted(lines.total, "line")}`}
      </span>
      {state !== "collection-failed" && branches && branches.total > 0 && (
        <span>
          {figure(branches.covered)} of {counted(branches.total, "branch", "branches")}
        </span>
      )}
    </>
  );
}

function File({ project, route, text }: ViewProps & { text: OpenText }): VNode {
  const { path, query } = route;
  const file = project.file(path);
  const marks = useMarks();
  const facts = useMemo(() => text.coverage && lineFacts(project, path, text.coverage), [text]);
  const by = useMemo(
    () => (query.by ? project.tests.find((test) => testKey(test) === query.by) : undefined),
    [query.by],
  );
  const listing = useMemo(() => listingOf(project, text, facts, marks, by), [text, marks, by]);
  const owned = [...project.functionsIn(path), ...(file ? [file] : [])].some(({ owners }) => owners.length > 0);
  const selected = listing.lines.find((line) => line === Number(query.line));
  return (
    <>
      <Head
        title={<Crumbs path={path} plain={!file} />}
        about={file ? <About file={file} /> : `Test file · ${counted(project.testsIn(path).length, "test")}`}
      >
        {file && <Sides project={project} route={route} />}
      </Head>
      <div class="stack">
        <FindingNotices findings={project.findings.filter((each) => each.file === path && each.test === undefined)} />
        <div class="beside">
          <div class="card">
            {listing.facts.size > 0 && <Legend listing={listing} selected={selected} owned={owned} />}
            {by && (
              <p class="notice">
                Showing the {counted(listing.traced?.size ?? 0, "line")} that ran for <TestLink test={by} />.{" "}
                <button class="button" type="button" onClick={() => setQuery({ by: undefined })}>
                  Show all
                </button>
              </p>
            )}
            {!text.lines && (
              <p class="notice">
                {project.source ? "The source of this file was not at hand." : "This report leaves out the source."}
                {listing.lines.length > 0 && " Each row stands for one line of it."}
              </p>
            )}
            {listing.lines.length > 0 && <Source listing={listing} selected={selected} />}
          </div>
          {selected === undefined ? (
            <Outline project={project} path={path} hasText={Boolean(text.lines)} />
          ) : (
            <LinePanel
              key={selected}
              project={project}
              path={path}
              line={selected}
              facts={facts}
              filter={query.q}
              code={text.lines?.[selected - 1]}
            />
          )}
        </div>
      </div>
    </>
  );
}

export const fileView: View = async (project, route) => {
  const text = await project.text(route.path);
  if (text) return <File project={project} route={route} text={text} />;
  // A finding can be on a file that nothing measured, such as an unreadable input.
  const findings = project.findings.filter(({ file }) => file === route.path);
  if (findings.length === 0) return <Absent>There is no file {route.path} here.</Absent>;
  return (
    <>
      <Head title={route.path === "." ? "The whole run" : route.path} />
      <FindingNotices findings={findings} />
    </>
  );
};
