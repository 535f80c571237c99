import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { MutantStatus } from "../../src/model/words.ts";
import { linkToFile } from "../../src/render/links.ts";
import { counted } from "../../src/render/numbers.ts";
import { diffOf } from "../data/mutant-diff.ts";
import type { MutantRow, Project, Test } from "../data/project.ts";
import { MarkButton } from "../marks/mark-button.tsx";
import { PlaceLink, TestLink } from "./labels.tsx";
import { usePaged } from "./paged.tsx";

export const MUTANT_WORDS: Record<MutantStatus, [title: string, tone: string]> = {
  survived: ["Survived", "warn"],
  "not-covered": ["Not covered", ""],
  killed: ["Killed", "good"],
  timeout: ["Timeout", "good"],
  error: ["Error", "lost"],
};
const MOST_LINES = 8;

function shortened(text: string): string {
  const lines = text.split("\n");
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES - 2), "  …", lines.at(-1)].join("\n") : text;
}

function withCode(text: string): ComponentChildren {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}

function Tests({ id, label, tests }: { id: string; label: string; tests: Test[] }): VNode | null {
  const [open, setOpen] = useState(false);
  const [shown, more] = usePaged(tests, 20, `tests of ${id}`);
  const [only] = tests;
  if (!only) return null;
  if (tests.length === 1)
    return (
      <p class="message">
        {label} <TestLink test={only} />
      </p>
    );
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {label} {counted(tests.length, "test")}
      </summary>
      {open && (
        <ul class="rows tests">
          {shown.map((test) => (
            <li key={test.index}>
              <TestLink test={test} /> <span class="place">{test.file}</span>
            </li>
          ))}
        </ul>
      )}
      {open && more}
    </details>
  );
}

/** One mutant: its diff, the test that would kill it, and the tests that ran it. */
export function MutantItem({ project, mutant, here }: { project: Project; mutant: MutantRow; here?: boolean }): VNode {
  const [lines, setLines] = useState<string[]>();
  useEffect(() => {
    // Without the lines around it, the diff still shows what was replaced.
    project.text(mutant.file).then(
      (text) => setLines(text?.lines),
      () => {},
    );
  }, [mutant]);
  const diff = diffOf(mutant, lines);
  const [title, tone] = MUTANT_WORDS[mutant.status];
  const detected = mutant.killedBy !== "";
  return (
    <li class="mutant">
      <div class="what">
        <span class={`tag ${tone}`}>{title}</span>
        {!here && (
          <a class="mono" data-row href={linkToFile(mutant.file, mutant.line)}>
            {mutant.function ?? "top level"}
          </a>
        )}
        {!here && <PlaceLink file={mutant.file} line={mutant.line} />}
        <span class="place">{mutant.operator}</span>
        {!here && <MarkButton target={{ kind: "line", file: mutant.file, line: mutant.line }} />}
      </div>
      {diff && (
        <div class="diff">
          <pre class="removed">
            {diff.before}
            <del>{shortened(diff.original)}</del>
            {diff.after}
          </pre>
          <pre class="added">
            {diff.before}
            <ins>{shortened(diff.replacement)}</ins>
            {diff.after}
          </pre>
        </div>
      )}
      <div class="advice">
        {mutant.advice && !detected && <p>{withCode(mutant.advice)}</p>}
        {mutant.cause && <p>{mutant.cause}</p>}
        <Tests
          id={mutant.id}
          label={detected ? "Noticed by" : "Run by"}
          tests={project.testsOf(detected ? mutant.killedBy : mutant.reachedBy)}
        />
      </div>
    </li>
  );
}
