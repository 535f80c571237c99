// One file of the diff: its rows, and beside them each changed function with its tests.
import { Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { groupBy } from "../../../src/model/lists.ts";
import { editKey, removedRuns } from "../../../src/render/diff-rows.ts";
import { fileWords, gapWords } from "../../../src/render/diff-words.ts";
import { counted } from "../../../src/render/numbers.ts";
import type { ShownDiff, ShownFile } from "../../../src/render/shown-diff.ts";
import { withOverridesShown } from "../../../src/render/wording.ts";
import { lineFacts } from "../../data/line-facts.ts";
import type { OpenText, Project } from "../../data/project.ts";
import { MarkButton } from "../../marks/mark-button.tsx";
import { useKept } from "../../visit/visit.ts";
import { DiffLine, type Sheet } from "./diff-line.tsx";
import { type Row, segmentsOf } from "./segments.ts";
import { FunctionTests, TriedTests } from "./tried-tests.tsx";

/** Unchanged lines come this many at a time. */
const STEP = 20;

interface Choice {
  line?: number;
  filter?: string;
}

interface Props extends Choice {
  project: Project;
  diff: ShownDiff;
  file: ShownFile;
  text?: OpenText;
}

function Line({ sheet, row, line, filter }: Choice & { sheet: Sheet; row: Row }): VNode {
  const selected = row.sign !== "-" && row.at === line && sheet.text !== undefined;
  // Selecting one line must not draw thousands again.
  return useMemo(
    () => <DiffLine sheet={sheet} row={row} selected={selected} filter={filter} />,
    [sheet, row, selected, selected && filter],
  );
}

/** The unchanged lines above `below`, which open upwards from it. */
function Skipped({ sheet, below, ...choice }: Choice & { sheet: Sheet; below: Row }): VNode {
  const [opened, setOpened] = useKept(`above ${sheet.file.path}:${below.at}`, 0);
  const lines = sheet.text?.lines;
  const all = below.at - (below.skippedFrom ?? below.at);
  const count = Math.min(all, opened);
  const rows = Array.from({ length: count }, (_, index): Row => {
    const at = below.at - count + index;
    return { sign: " ", at, was: below.was - count + index, text: lines?.[at - 1] ?? "", spans: [] };
  });
  const words = counted(all - count, "unchanged line");
  return (
    <>
      {count < all && (
        <li class="skipped-lines">
          {lines ? (
            <button type="button" onClick={() => setOpened(count * 2 + STEP)}>
              ↑ {words}
            </button>
          ) : (
            words
          )}
        </li>
      )}
      {rows.map((row) => (
        <Line key={row.at} sheet={sheet} row={row} {...choice} />
      ))}
    </>
  );
}

function Body({ project, diff, file, text: given, ...choice }: Props): VNode {
  const { path, outdated } = file;
  const segments = useMemo(() => segmentsOf(file), [file]);
  const sheet = useMemo((): Sheet => {
    const text = outdated || file.status === "removed" ? undefined : given;
    const survivors = project.mutants.filter((each) => text && each.file === path && each.status === "survived");
    const findings = project.findings.filter((each) => text && each.file === path);
    const facts = text?.coverage && lineFacts(project, path, text.coverage);
    return {
      project,
      file,
      text,
      facts,
      survivors: groupBy(survivors, ({ line }) => line),
      findings: groupBy(findings, ({ line }) => line),
      removed: removedRuns(file),
    };
  }, [file, given]);
  const own = diff.tests.filter((test) => test.file === path);
  const { absence } = fileWords(file);
  const hasAside = file.functions.length > 0 || own.length > 0;
  return (
    <>
      {outdated && (
        <p class="notice warn">
          It was saved again while the tests ran, so no facts are shown on its lines. Run check again.
        </p>
      )}
      {absence && <p class="notice">{absence}</p>}
      {segments.map(({ function: changed, rows }, at) => (
        <div key={at} class={`segment ${hasAside ? "with-tests" : ""}`}>
          <ol class="code">
            {rows.map((row) => (
              <Fragment key={`${row.was} ${row.at}`}>
                {row.skippedFrom !== undefined && <Skipped sheet={sheet} below={row} {...choice} />}
                <Line sheet={sheet} row={row} {...choice} />
              </Fragment>
            ))}
          </ol>
          {(changed || (at === 0 && own.length > 0)) && (
            <div class="its-tests">
              <div>
                {changed ? (
                  <FunctionTests project={project} diff={diff} path={path} changed={changed} />
                ) : (
                  <TriedTests project={project} tests={own} name={path} />
                )}
              </div>
            </div>
          )}
        </div>
      ))}
    </>
  );
}

export function ChangedFileCard({ isOpen, toggle, ...props }: Props & { isOpen: boolean; toggle(): void }): VNode {
  const { file } = props;
  const { status, counts, absence } = fileWords(file);
  return (
    <section class="card changed-file" data-path={file.path}>
      <div class="legend file-head">
        <h3>
          <button class="fold mono" type="button" data-row aria-expanded={isOpen} onClick={toggle}>
            {withOverridesShown(file.path)}
          </button>
        </h3>
        {status && <span class="status">{status}</span>}
        {counts && <span class="count">{counts}</span>}
        {file.omitted && !isOpen && (
          <span class="tag lost" title={absence}>
            Not shown
          </span>
        )}
        {gapWords(file.gaps).map((words) => (
          <span key={words} class="tag warn">
            {words}
          </span>
        ))}
        <MarkButton
          target={{ kind: "edit", file: file.path, key: editKey(file), title: `The change to ${file.path}` }}
        />
      </div>
      {isOpen && <Body {...props} />}
    </section>
  );
}
