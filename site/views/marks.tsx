import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { MarkButton, markText } from "../marks/mark-button.tsx";
import { MarkItem } from "../marks/mark-item.tsx";
import type { Placed } from "../marks/placing.ts";
import { type PromptOptions, promptOf } from "../marks/prompt.ts";
import { SetAside } from "../marks/set-aside.tsx";
import { changeMarks, exportMarks, useMarks } from "../marks/store.ts";
import { titleOf } from "../marks/subjects.ts";
import { ConfirmButton } from "../parts/confirm-button.tsx";
import { CopyButton } from "../parts/copy-button.tsx";
import { byPlace, OrderMenu, type Orders, ordered, orderOf } from "../parts/order.tsx";
import { matcher, Toolbar } from "../parts/toolbar.tsx";
import { Trouble } from "../parts/trouble.tsx";
import { useKept } from "../visit/visit.ts";
import { Card, Head, type View, type ViewProps } from "./view.tsx";

const ORDERS: Orders<Placed> = [
  { value: "", label: "Newest first", compare: (a, b) => Date.parse(b.judgment.at) - Date.parse(a.judgment.at) },
  { value: "file", label: "By file", compare: (a, b) => byPlace(a.judgment.subject, b.judgment.subject) },
  { value: "mark", label: "By mark", compare: (a, b) => a.judgment.mark.localeCompare(b.judgment.mark) },
];

const USUAL_OPTIONS: PromptOptions = { survivors: true, unmarkedFindings: false };

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function MarksPage({ project, route }: ViewProps): VNode {
  const { all, readOnly, location, trouble, file } = useMarks();
  const [options, setOptions] = useKept("prompt-options", USUAL_OPTIONS);
  const [prompt, setPrompt] = useState("");
  const [refusal, refuse] = useState<unknown>();
  useEffect(() => {
    let wanted = true;
    promptOf(project, all, options).then((text) => wanted && setPrompt(text), refuse);
    return () => {
      wanted = false;
    };
  }, [all, options]);
  const option = (key: keyof PromptOptions, words: string): VNode => (
    <label class="check">
      <input type="checkbox" checked={options[key]} onChange={() => setOptions({ ...options, [key]: !options[key] })} />{" "}
      {words}
    </label>
  );
  const remove = ({ judgment }: Placed): Promise<void> =>
    changeMarks((storage) => storage.remove(judgment)).catch(refuse);
  const matches = matcher(route.query.q);
  const order = orderOf(ORDERS, route.query.sort);
  const shown = all.filter((placed) =>
    matches(titleOf(placed.judgment.subject), placed.judgment.subject.file, placed.judgment.note, markText(placed)),
  );
  return (
    <>
      <Head
        title="Marks"
        about={
          file?.damage
            ? "Export is off until the project's file is mended, as it would lose the marks that could not be read."
            : location
        }
      >
        <div class="actions scripted">
          {file?.damage && (
            <button
              class="button"
              type="button"
              onClick={() => download("proofline.partial-marks.json", exportMarks())}
            >
              Save a partial copy
            </button>
          )}
          <button
            class="button"
            type="button"
            disabled={trouble !== undefined || file?.damage !== undefined}
            onClick={() => download("proofline.judgments.json", exportMarks())}
          >
            Export JSON
          </button>
        </div>
      </Head>
      <div class="columns">
        <div class="stack">
          <div class="card">
            <Trouble error={trouble || refusal} />
            {!project.source && project.judgments.some(({ subject }) => ["line", "edit"].includes(subject.kind)) && (
              <p class="notice warn">
                This report leaves out the code that marks quote, and so does its export. To keep those quotes in the
                project's file, export from a report with the source.
              </p>
            )}
            {all.length > 0 && (
              <Toolbar what="marks" filter={route.query.q}>
                <OrderMenu orders={ORDERS} chosen={order} />
              </Toolbar>
            )}
            <ul class="rows notices">
              {ordered(shown, order).map((placed) => (
                <MarkItem key={placed.judgment.id} {...placed}>
                  {placed.target ? (
                    <MarkButton target={placed.target} chosen={placed} />
                  ) : (
                    <>
                      <span class="tag">{markText(placed)}</span>
                      {!readOnly && <ConfirmButton label="Remove" onConfirm={() => remove(placed)} />}
                    </>
                  )}
                </MarkItem>
              ))}
            </ul>
            {all.some(({ target }) => !target) && !readOnly && (
              <p class="notice">
                {project.source
                  ? "To place an unplaced mark again, press the flag on its subject and move the mark there."
                  : "This report leaves out the source, which some marks are found by. A report with it may place them."}
              </p>
            )}
            {shown.length === 0 && (
              <p class="empty">
                {all.length > 0
                  ? "Nothing matches."
                  : file?.damage
                    ? "No mark could be read."
                    : "No marks yet. Use the flag beside any finding, function, test or line to comment, agree, call it a false alarm, or ask for a test."}
              </p>
            )}
          </div>
          <SetAside refuse={refuse} />
        </div>
        <div class="stack">
          <Card title="Prompt for a coding agent" aside="Your marks, with their facts and places">
            <div class="card-body prompt">
              <div class="actions">
                {project.findings.length > 0 && option("unmarkedFindings", "Add unmarked findings")}
                {project.mutants.length > 0 && option("survivors", "Add surviving mutants")}
              </div>
              <textarea class="field mono" readOnly rows={20} aria-label="Prompt" value={prompt} />
              <div class="actions scripted">
                <CopyButton look="primary" label="Copy prompt" text={prompt} />
                <button class="button" type="button" onClick={() => download("proofline-prompt.md", prompt)}>
                  Download
                </button>
              </div>
            </div>
          </Card>
        </div>
      </div>
    </>
  );
}

export const marksView: View = (project, route) => <MarksPage project={project} route={route} />;
