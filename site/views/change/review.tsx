// The reader's marks on this change, ready to hand on: to a coding agent as a prompt, or to `check` as `--accept`.
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Finding } from "../../../src/model/report.ts";
import { linkTo } from "../../../src/render/links.ts";
import { counted } from "../../../src/render/numbers.ts";
import type { ShownDiff } from "../../../src/render/shown-diff.ts";
import type { Project } from "../../data/project.ts";
import { acceptanceOf } from "../../marks/accept.ts";
import { promptOf } from "../../marks/prompt.ts";
import { changeMarks, useMarks } from "../../marks/store.ts";
import { idOf, subjectOf } from "../../marks/subjects.ts";
import { CopyButton } from "../../parts/copy-button.tsx";
import { Trouble } from "../../parts/trouble.tsx";

export function Review({ project, diff }: { project: Project; diff: ShownDiff }): VNode | null {
  const { all, on, drafts, dropped, readOnly } = useMarks();
  // A project keeps the marks of all its changes together.
  const marks = useMemo(() => {
    const files = new Set([...diff.files.map(({ path }) => path), ...diff.tests.map(({ file }) => file)]);
    return all.filter(
      ({ target, judgment }) => target && (target.kind === "finding" || files.has(judgment.subject.file)),
    );
  }, [all]);
  const [prompt, setPrompt] = useState("");
  const [trouble, setTrouble] = useState<unknown>();
  useEffect(() => {
    let wanted = marks.length > 0;
    if (wanted)
      promptOf(project, marks, { survivors: false, unmarkedFindings: false }).then(
        (text) => wanted && setPrompt(text),
        setTrouble,
      );
    return () => {
      wanted = false;
    };
  }, [marks]);
  if (marks.length === 0) return null;
  const { flag, held } = acceptanceOf(project.allFindings, marks, diff);
  async function accept(findings: Finding[]): Promise<void> {
    const taken = new Set([...dropped, ...[...all, ...drafts].map(({ judgment }) => judgment)].map(({ id }) => id));
    await changeMarks(async (storage) => {
      for (const finding of findings) {
        const subject = await subjectOf(project, { kind: "finding", finding });
        await storage.put({
          id: idOf(subject, taken),
          subject,
          mark: "accept",
          note: "",
          at: new Date().toISOString(),
        });
      }
    });
  }
  return (
    <section class="card review" aria-label="Your review">
      <Trouble error={trouble} />
      <div class="actions">
        <a href={linkTo("marks")}>
          <strong>{counted(marks.length, "mark")}</strong> on this change
        </a>
        <CopyButton label="Copy as a prompt" text={prompt} />
        {flag && (
          <>
            <input class="field mono" readOnly aria-label="To add to proofline check" value={flag} />
            <CopyButton look="primary" label="Copy the --accept list" text={flag} />
          </>
        )}
      </div>
      {held.map(({ file, open }) => {
        // One that bears a mark is for its own dialog to change.
        const unmarked = open.filter((finding) => !on({ kind: "finding", finding }));
        return (
          <p key={file} class="message">
            <code>--accept</code> takes a whole file, so <code>{file}</code> is left out until you accept its{" "}
            {counted(open.length, "other change")} too.{" "}
            {!readOnly && unmarked.length > 0 && (
              <button class="button" type="button" onClick={() => accept(unmarked).catch(setTrouble)}>
                Accept {counted(unmarked.length, "unmarked change")}
              </button>
            )}
          </p>
        );
      })}
    </section>
  );
}
