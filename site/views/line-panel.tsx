// What stands beside the source: the selected line's tests, or with none selected, the file's outline.
import type { VNode } from "preact";
import type { FunctionReport } from "../../src/model/report.ts";
import { linkToFile } from "../../src/render/links.ts";
import { counted, figure } from "../../src/render/numbers.ts";
import { untakenOf } from "../../src/render/untaken.ts";
import { type Branches, LINE_WORDS, type LineFacts, lineLook } from "../data/line-facts.ts";
import type { Project } from "../data/project.ts";
import { CloseIcon } from "../dialogs/dialog.tsx";
import { MarkButton } from "../marks/mark-button.tsx";
import { useMarks } from "../marks/store.ts";
import { Covered } from "../parts/labels.tsx";
import { MutantItem } from "../parts/mutant.tsx";
import { usePaged } from "../parts/paged.tsx";
import { setQuery } from "../router.ts";
import { Runners, TestItem } from "./runners.tsx";

/** A function's figures in a few words. */
export function functionSummary({ state, lines, branches, tests, kills, owners }: FunctionReport): string {
  if (state === "collection-failed") return counted(lines.total, "line");
  return [
    `${lines.covered} of ${counted(lines.total, "line")}`,
    branches?.total && `${branches.covered} of ${counted(branches.total, "branch", "branches")}`,
    tests && counted(tests, "test"),
    kills?.total &&
      `${kills.byAny} of ${counted(kills.total, "mutant")} killed${owners.length > 0 ? `, ${kills.byOwner} by its owner` : ""}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function UntakenBranches({
  branches: { taken, total, untaken },
  code = "",
}: {
  branches: Branches;
  code?: string;
}): VNode {
  const [shown, more] = usePaged(
    untaken.flatMap((key) => untakenOf(key, code) ?? []),
    6,
    "untaken",
  );
  return (
    <div>
      <p>
        <span class="key is-partial" /> {taken} of its {counted(total, "branch", "branches")}{" "}
        {taken === 1 ? "was" : "were"} taken.
      </p>
      <ul class="rows untaken">
        {shown.map(({ code, words }, index) => (
          <li key={index}>
            <strong>{words}</strong> <code class="muted">{code}</code>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}

export function LinePanel({
  project,
  path,
  line,
  facts,
  code,
  filter,
}: {
  project: Project;
  path: string;
  line: number;
  facts?: LineFacts;
  code?: string;
  filter?: string;
}): VNode {
  const target = { kind: "line", file: path, line } as const;
  const note = useMarks().on(target)?.judgment.note;
  const fact = facts?.byLine.get(line);
  const branches = facts?.partial.get(line);
  const ran = facts?.ranBy(line) ?? [];
  const holder = project.functionAt(path, line);
  const mutants = project.mutants.filter((each) => each.file === path && each.line === line);
  const here = project.testsIn(path).filter((test) => test.line === line);
  return (
    <aside class="card panel selected" aria-label={`Line ${line}`}>
      <section>
        <div class="panel-head">
          <h2>Line {line}</h2>
          <MarkButton target={target} worded />
          <button class="button quiet" type="button" aria-label="Close" onClick={() => setQuery({ line: undefined })}>
            <CloseIcon />
          </button>
        </div>
        <p role="status">
          {fact ? (
            <>
              <span class={`key ${lineLook(facts, line)}`} /> {LINE_WORDS[fact.kind].meaning}
            </>
          ) : (
            <span class="muted">
              {facts ? "This line is not counted as coverable." : "Test files are not measured."}
            </span>
          )}
        </p>
        {fact && project.incomplete && <p class="muted">{project.incomplete}</p>}
        {branches && branches.untaken.length > 0 && <UntakenBranches branches={branches} code={code} />}
        {branches?.idle.map((name, index) => (
          <p key={index}>
            <span class="key is-partial" /> <code>{name}</code>, on this line, did not run.
          </p>
        ))}
        {note && <p class="remark">{note}</p>}
        {here.length > 0 && (
          <ul class="rows tests">
            {here.map((test) => (
              <TestItem key={test.index} project={project} test={test} />
            ))}
          </ul>
        )}
      </section>
      {holder && (
        <section>
          <div class="panel-head">
            <h3 class="mono">{holder.name}</h3>
            <MarkButton target={{ kind: "function", function: holder }} />
          </div>
          <p class="muted">{functionSummary(holder)}</p>
          <p class="muted">
            {holder.owners.length === 0 ? "No test file owns it." : "Owned by "}
            {holder.owners.map((owner) => (
              <a key={owner} class="place" href={linkToFile(owner)}>
                {owner}{" "}
              </a>
            ))}
          </p>
        </section>
      )}
      <Runners project={project} ran={ran} owned={Boolean(holder?.owners.length)} filter={filter} />
      {mutants.length > 0 && (
        <section>
          <h3>
            Mutants <span class="count">{mutants.length}</span>
          </h3>
          <ul class="rows">
            {mutants
              .sort((a, b) => Number(b.status === "survived") - Number(a.status === "survived"))
              .map((mutant) => (
                <MutantItem key={mutant.id} project={project} mutant={mutant} here />
              ))}
          </ul>
        </section>
      )}
    </aside>
  );
}

export function Outline({ project, path, hasText }: { project: Project; path: string; hasText: boolean }): VNode {
  const [functions, moreFunctions] = usePaged(project.functionsIn(path), 400, "functions");
  const [tests, moreTests] = usePaged(project.testsIn(path), 200, "tests");
  return (
    <aside class="card panel" aria-label="Outline">
      <section>
        <p class="muted">
          {project.perTest && project.file(path)
            ? `${hasText ? "The number beside a line is how many tests ran it. " : ""}Select a line to see its tests.`
            : "Select a line to mark it."}
        </p>
      </section>
      {functions.length > 0 && (
        <section>
          <h2>
            Functions <span class="count">{figure(project.functionsIn(path).length)}</span>
          </h2>
          <ul class="rows outline">
            {functions.map((each) => (
              <li key={`${each.line} ${each.name}`}>
                <button type="button" onClick={() => setQuery({ line: each.line })}>
                  <span class="mono">{each.name}</span>
                  <Covered state={each.state} lines={each.lines} branches={each.branches} />
                </button>
              </li>
            ))}
          </ul>
          {moreFunctions}
        </section>
      )}
      {tests.length > 0 && (
        <section>
          <h2>
            Tests <span class="count">{figure(project.testsIn(path).length)}</span>
          </h2>
          <ul class="rows tests">
            {tests.map((test) => (
              <TestItem key={test.index} project={project} test={test} />
            ))}
          </ul>
          {moreTests}
        </section>
      )}
    </aside>
  );
}
