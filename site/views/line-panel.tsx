// What stands beside the source: the selected line's tests, or with none selected, the file's outline.
import type { VNode } from "preact";
import type { Ran } from "../../src/model/line-index.ts";
import { groupBy } from "../../src/model/lists.ts";
import type { FunctionReport } from "../../src/model/report.ts";
import { linkToFile } from "../../src/render/links.ts";
import { counted, figure } from "../../src/render/numbers.ts";
import { FINDING_WORDS, levelOf } from "../../src/render/wording.ts";
import { LINE_WORDS, type LineFacts } from "../data/line-facts.ts";
import type { Project, Test } from "../data/project.ts";
import { CloseIcon } from "../dialogs/dialog.tsx";
import { MarkButton } from "../marks/mark-button.tsx";
import { useMarks } from "../marks/store.ts";
import { Covered, OutcomeTag, TestLink } from "../parts/labels.tsx";
import { MutantItem } from "../parts/mutant.tsx";
import { usePaged } from "../parts/paged.tsx";
import { setQuery } from "../router.ts";

const VIA_WORDS: Record<Ran["via"], string> = {
  test: "",
  hook: "in a hook",
  describe: "in its describe body",
  file: "at its file’s top",
  widened: "or one beside it",
};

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

function TestItem({ project, test, via }: { project: Project; test: Test; via?: string }): VNode {
  const [finding] = project.findingsOn(test);
  return (
    <li class="what">
      <TestLink test={test} />
      {via && <span class="count">{via}</span>}
      {test.outcome && test.outcome !== "passed" && <OutcomeTag outcome={test.outcome} />}
      {finding && <span class={`tag ${levelOf(finding).tone}`}>{FINDING_WORDS[finding.code].title}</span>}
    </li>
  );
}

function Runners({ project, title, ran }: { project: Project; title: string; ran: Ran[] }): VNode | null {
  const [shown, more] = usePaged(ran, 40);
  if (ran.length === 0) return null;
  return (
    <section>
      <h3>
        {title} <span class="count">{figure(ran.length)}</span>
      </h3>
      {[...groupBy(shown, ({ test }) => project.tests[test]?.file)].map(([file, those]) => (
        <div key={file}>
          <p class="place">{file}</p>
          <ul class="rows tests">
            {those.map(({ test, via }) => (
              <TestItem key={test} project={project} test={project.tests[test] as Test} via={VIA_WORDS[via]} />
            ))}
          </ul>
        </div>
      ))}
      {more}
    </section>
  );
}

export function LinePanel({
  project,
  path,
  line,
  facts,
}: {
  project: Project;
  path: string;
  line: number;
  facts?: LineFacts;
}): VNode {
  const target = { kind: "line", file: path, line } as const;
  const note = useMarks().on(target)?.judgment.note;
  const fact = facts?.byLine.get(line);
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
              <span class={`key is-${fact.kind}`} /> {LINE_WORDS[fact.kind].meaning}
            </>
          ) : (
            <span class="muted">{facts ? "Nothing on this line can be covered." : "Test files are not measured."}</span>
          )}
          {fact?.branches &&
            ` ${fact.branches.taken} of its ${fact.branches.total} branches ${fact.branches.taken === 1 ? "was" : "were"} taken.`}
        </p>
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
      <Runners project={project} title="Its owner’s tests" ran={ran.filter(({ owner }) => owner)} />
      <Runners
        project={project}
        title={ran[0]?.owner || holder?.owners.length ? "Other tests" : "Tests that ran it"}
        ran={ran.filter(({ owner }) => !owner)}
      />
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

export function Outline({ project, path }: { project: Project; path: string }): VNode {
  const [functions, moreFunctions] = usePaged(project.functionsIn(path), 400);
  const [tests, moreTests] = usePaged(project.testsIn(path), 200);
  return (
    <aside class="card panel" aria-label="Outline">
      <section>
        <p class="muted">
          {project.perTest && project.file(path)
            ? "Select a line to see the tests that ran it."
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
                  <Covered state={each.state} lines={each.lines} />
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
