// The tests that ran one line. A few are simply listed; hundreds are folded by file, and can be filtered.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Ran } from "../../src/analyse/queries/line-index.ts";
import { groupBy } from "../../src/model/lists.ts";
import { counted, figure } from "../../src/render/numbers.ts";
import type { Project, Test } from "../data/project.ts";
import { OutcomeTag, StandingTag, TestLink } from "../parts/labels.tsx";
import { usePaged } from "../parts/paged.tsx";
import { matcher } from "../parts/toolbar.tsx";
import { setQuery } from "../router.ts";

/** About as many as the panel shows without scrolling. */
const FEW = 15;

const VIA_WORDS: Record<Ran["via"], string> = {
  test: "",
  hook: "in a hook",
  describe: "in its describe body",
  file: "at its file’s top",
  widened: "or one beside it",
};

export function TestItem({ project, test, via }: { project: Project; test: Test; via?: string }): VNode {
  const [finding] = project.findingsOn(test);
  return (
    <li class="what">
      <TestLink test={test} />
      {via && <span class="count">{via}</span>}
      {test.outcome && test.outcome !== "passed" && <OutcomeTag outcome={test.outcome} />}
      {finding && <span class={`tag ${finding.tone}`}>{finding.title}</span>}
      <StandingTag test={test} />
    </li>
  );
}

interface Some {
  project: Project;
  ran: Ran[];
}

function Names({ project, ran }: Some): VNode {
  const [shown, more] = usePaged(ran, 40, `runners from ${ran[0]?.test}`);
  return (
    <>
      <ul class="rows tests">
        {shown.map(({ test, via }) => (
          <TestItem key={test} project={project} test={project.tests[test] as Test} via={VIA_WORDS[via]} />
        ))}
      </ul>
      {more}
    </>
  );
}

function Folded({ project, ran, file }: Some & { file: string }): VNode {
  const [open, setOpen] = useState(false);
  const failed = ran.filter(({ test }) => project.tests[test]?.outcome === "failed").length;
  const flagged = ran.filter(({ test }) => project.tests[test]?.checked === "flagged").length;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <span class="count">{figure(ran.length)}</span> <span class="place">{file}</span>{" "}
        {failed > 0 && <span class="tag bad">{figure(failed)} failed</span>}{" "}
        {flagged > 0 && <span class="tag warn">{figure(flagged)} flagged</span>}
      </summary>
      {open && <Names project={project} ran={ran} />}
    </details>
  );
}

function Group({ project, title, ran }: Some & { title: string }): VNode | null {
  const byFile = [...groupBy(ran, ({ test }) => project.tests[test]?.file ?? "")];
  const fold = ran.length > FEW && byFile.length > 1;
  const [files, more] = usePaged(fold ? byFile.sort(([, a], [, b]) => b.length - a.length) : byFile, 40, title);
  if (ran.length === 0) return null;
  return (
    <section class="runners">
      <h3>
        {title}{" "}
        <span class="count">
          {figure(ran.length)}
          {fold && ` in ${counted(byFile.length, "file")}`}
        </span>
      </h3>
      {files.map(([file, those]) =>
        fold ? (
          <Folded key={file} project={project} file={file} ran={those} />
        ) : (
          <div key={file}>
            <p class="place">{file}</p>
            <Names project={project} ran={those} />
          </div>
        ),
      )}
      {more}
    </section>
  );
}

export function Runners({ project, ran, owned, filter }: Some & { owned: boolean; filter?: string }): VNode {
  const matches = matcher(filter);
  const kept = ran.filter(({ test }) => matches(project.tests[test]?.name, project.tests[test]?.file));
  return (
    <>
      {(ran.length > FEW || (filter && ran.length > 0)) && (
        <section class="scripted">
          <input
            class="field"
            type="search"
            aria-label="Filter the tests that ran it"
            placeholder={`Filter ${counted(ran.length, "test")}`}
            spellcheck={false}
            value={filter ?? ""}
            onInput={(event) => setQuery({ q: event.currentTarget.value })}
          />
          {kept.length === 0 && <p class="muted">Nothing matches.</p>}
        </section>
      )}
      <Group project={project} title="Its owner’s tests" ran={kept.filter(({ owner }) => owner)} />
      <Group
        project={project}
        title={owned || ran[0]?.owner ? "Other tests" : "Tests that ran it"}
        ran={kept.filter(({ owner }) => !owner)}
      />
    </>
  );
}
