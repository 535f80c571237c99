// One row of the diff, with what the runs say of it.
import type { ComponentChildren, VNode } from "preact";
import { tellingSurvivors } from "../../../src/analyse/queries/survivors.ts";
import type { ShownFinding } from "../../../src/render/chunks.ts";
import { counted, figure } from "../../../src/render/numbers.ts";
import type { ShownFile } from "../../../src/render/shown-diff.ts";
import { untakenOf } from "../../../src/render/untaken.ts";
import { findingTitle } from "../../../src/render/wording.ts";
import type { Span } from "../../data/highlight.ts";
import { isGap, LINE_WORDS, type LineFact, type LineFacts, partlyText } from "../../data/line-facts.ts";
import type { MutantRow, OpenText, Project } from "../../data/project.ts";
import { MarkButton } from "../../marks/mark-button.tsx";
import type { Target } from "../../marks/subjects.ts";
import { coloured, spansOf } from "../../parts/code.tsx";
import { setQuery } from "../../router.ts";
import { LinePanel } from "../line-panel.tsx";
import type { Row } from "./segments.ts";

/** One changed file, with all that is known of its new side. */
export interface Sheet {
  project: Project;
  file: ShownFile;
  text?: OpenText;
  facts?: LineFacts;
  survivors: ReadonlyMap<number, MutantRow[]>;
  findings: ReadonlyMap<number | undefined, ShownFinding[]>;
  /** The keys of the runs of removed lines. */
  removed: ReadonlyMap<number, string>;
}

const SIGNS = { "+": ["added", "+"], "-": ["removed", "−"], " ": ["kept", ""] } as const;
/** The rows of a table of tests share one line. */
const MOST_FINDINGS = 3;
const LONGEST_QUOTE = 90;

function spansBetween(spans: Span[], from: number, to = Number.POSITIVE_INFINITY): Span[] {
  let end = 0;
  return spans.map(([text, look]): Span => {
    const start = end;
    end += text.length;
    return [text.slice(Math.max(0, from - start), Math.max(0, to - start)), look];
  });
}

function codeOf({ text }: Sheet, row: Row): ComponentChildren {
  // The whole file knows of a comment or a string that began above the hunk.
  const spans = (row.sign !== "-" && text?.lines && spansOf(text)[row.at - 1]) || row.spans;
  if (!row.edited) return coloured(spans);
  const [from, to] = row.edited;
  return (
    <>
      {coloured(spansBetween(spans, 0, from))}
      <span class="edited">{coloured(spansBetween(spans, from, to))}</span>
      {coloured(spansBetween(spans, to))}
    </>
  );
}

function gutterText(fact: LineFact): string {
  if (fact.tests > 0) return fact.tests < 1000 ? `${fact.tests}` : `${Math.floor(fact.tests / 1000)}k`;
  return { loading: "load", missed: "0", "collection-failed": "?" }[fact.kind as string] ?? "";
}

function Survivor({ mutants }: { mutants: MutantRow[] }): VNode {
  const { original, replacement, operator } = tellingSurvivors(mutants)[0] as MutantRow;
  const flat = (text: string): ComponentChildren => {
    const line = text.replace(/\s+/g, " ").trim() || "(nothing)";
    return coloured([[line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line]]);
  };
  return (
    <p>
      <span class="tag warn">Survived</span>{" "}
      {original === undefined || replacement === undefined ? (
        operator
      ) : (
        <>
          No test fails with <code>{flat(replacement)}</code> in place of <code>{flat(original)}</code>
        </>
      )}
      {mutants.length > 1 && <span class="muted"> (and {figure(mutants.length - 1)} more)</span>}
    </p>
  );
}

function Untaken({ keys, code }: { keys: string[]; code: string }): VNode {
  const told = keys.flatMap((key) => untakenOf(key, code) ?? []);
  const [first] = told;
  return (
    <p>
      <span class="tag warn">{first?.words ?? `${counted(keys.length, "branch", "branches")} never taken`}</span>{" "}
      {first && <code>{coloured([[first.code]])}</code>}
      {first && keys.length > 1 && <span class="muted"> (and {figure(keys.length - 1)} more)</span>}
    </p>
  );
}

function targetOf({ file, text, removed }: Sheet, { sign, was, at, text: gone }: Row): Target | undefined {
  if (sign !== "-") return text && { kind: "line", file: file.path, line: at };
  const key = removed.get(was);
  const title = `Removed from line ${was} of the base${gone.trim() && `: ${gone.trim().slice(0, LONGEST_QUOTE)}`}`;
  return key === undefined ? undefined : { kind: "edit", file: file.path, key, title, line: at };
}

export function DiffLine({
  sheet,
  row,
  selected,
  filter,
}: {
  sheet: Sheet;
  row: Row;
  selected: boolean;
  filter?: string;
}): VNode {
  const { project, file, text, facts, survivors } = sheet;
  const { sign, was, at } = row;
  const isAdded = sign === "+";
  // Tests are chosen by the changed functions, so a line beside those may have tests that were not run.
  const isTold = isAdded || (sign === " " && file.functions.some(({ line, endLine }) => line <= at && at <= endLine));
  const fact = isTold ? facts?.byLine.get(at) : undefined;
  const partly = isAdded ? facts?.partial.get(at) : undefined;
  const untaken = partly?.idle.length === 0 ? partly.untaken : undefined;
  const findings = sign === "-" ? undefined : sheet.findings.get(at);
  const mutants = sign === "-" ? undefined : survivors.get(at);
  const isIdle = isAdded && (isGap(fact) || Boolean(partly?.idle.length));
  const canSelect = sign !== "-" && text !== undefined;
  const target = targetOf(sheet, row);
  const toggle = (): void => setQuery(selected ? { line: undefined } : { file: file.path, line: at, q: undefined });
  const [look, shownSign] = SIGNS[sign];
  const gutter = fact && (fact.tests > 0 ? `${counted(fact.tests, "test")} ran it.` : LINE_WORDS[fact.kind].meaning);
  return (
    <li class={selected ? "chosen" : undefined} data-line={sign === "-" ? undefined : at}>
      {/* biome-ignore lint/a11y: the line's number is a button that does the same */}
      <div
        class={`line ${look} ${isIdle ? "idle" : ""} ${canSelect ? "selectable" : ""}`}
        onClick={({ target: clicked }) =>
          canSelect && !(clicked as Element).closest("button") && getSelection()?.isCollapsed !== false && toggle()
        }
      >
        <span class="number was">{!isAdded && was}</span>
        {canSelect ? (
          <button
            class="number"
            type="button"
            tabIndex={isAdded && (fact || untaken) ? 0 : -1}
            aria-label={`Line ${at}`}
            aria-expanded={selected}
            onClick={toggle}
          >
            {at}
          </button>
        ) : (
          <span class="number">{sign !== "-" && at}</span>
        )}
        {facts && (
          <span class={`gutter ${fact ? `is-${fact.kind}` : ""} ${partly ? "is-partial" : ""}`} title={gutter}>
            {fact && gutterText(fact)}
          </span>
        )}
        <span class="sign">{shownSign}</span>
        <span class="text">{codeOf(sheet, row)}</span>
        {isIdle && (
          <span class="flags">
            {fact?.kind === "collection-failed" ? (
              <span class="tag lost">Not known</span>
            ) : (
              <span class="tag never">{partly ? partlyText(partly) : "Never ran"}</span>
            )}
          </span>
        )}
        <span class="line-mark">{target && <MarkButton target={target} />}</span>
      </div>
      {(untaken || mutants || findings) && (
        <div class="line-notes">
          {findings?.slice(0, MOST_FINDINGS).map((finding) => (
            <p key={finding.id}>
              <span class={`tag ${finding.tone}`}>{finding.title}</span>{" "}
              {finding.test === undefined ? finding.message : findingTitle(finding)}{" "}
              <MarkButton target={{ kind: "finding", finding }} />
            </p>
          ))}
          {findings && findings.length > MOST_FINDINGS && (
            <p>and {counted(findings.length - MOST_FINDINGS, "more finding")}</p>
          )}
          {untaken && <Untaken keys={untaken} code={row.text} />}
          {mutants && <Survivor mutants={mutants} />}
        </div>
      )}
      {selected && (
        <LinePanel project={project} path={file.path} line={at} facts={facts} code={row.text} filter={filter} />
      )}
    </li>
  );
}
