import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { JudgmentsFile } from "../../src/model/judgments.ts";
import { linkTo, linkToFile, linkToFinding, linkToTest, placeText } from "../../src/render/links.ts";
import { MarkButton, markText } from "../marks/mark-button.tsx";
import type { Placed } from "../marks/placing.ts";
import { type PromptOptions, promptOf } from "../marks/prompt.ts";
import { changeMarks, useMarks } from "../marks/store.ts";
import { titleOf } from "../marks/subjects.ts";
import { ConfirmButton } from "../parts/confirm-button.tsx";
import { CopyButton } from "../parts/copy-button.tsx";
import { dateText } from "../parts/labels.tsx";
import { byPlace, OrderMenu, type Orders, ordered, orderOf } from "../parts/order.tsx";
import { matcher, Toolbar } from "../parts/toolbar.tsx";
import { Trouble } from "../parts/trouble.tsx";
import { Card, Head, type View, type ViewProps } from "./view.tsx";

const STATUS_WORDS = {
  current: "",
  stale: "It has changed since it was marked.",
  unchecked: "Without its text, whether it has changed is not known.",
  unplaced: "This report no longer has it.",
};

const ORDERS: Orders<Placed> = [
  { value: "", label: "Newest first", compare: (a, b) => Date.parse(b.judgment.at) - Date.parse(a.judgment.at) },
  { value: "file", label: "By file", compare: (a, b) => byPlace(a.judgment.subject, b.judgment.subject) },
  { value: "mark", label: "By mark", compare: (a, b) => a.judgment.mark.localeCompare(b.judgment.mark) },
];

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Sorted by id, so that the file's diff shows only what changed. */
function jsonOf(marks: Placed[]): string {
  const judgments = marks.map(({ judgment, line }) => ({
    ...judgment,
    subject: line ? { ...judgment.subject, line } : judgment.subject,
  }));
  const file: JudgmentsFile = {
    format: "proofline-judgments",
    formatVersion: 1,
    judgments: judgments.sort((a, b) => (a.id < b.id ? -1 : 1)),
  };
  return `${JSON.stringify(file, null, 2)}\n`;
}

function MarkItem({ placed, remove }: { placed: Placed; remove?(): void }): VNode {
  const { judgment, status, target, line } = placed;
  const { subject, note, by, at } = judgment;
  const href =
    subject.kind === "test"
      ? linkToTest(subject)
      : subject.kind === "finding"
        ? linkToFinding(subject)
        : subject.kind === "edit"
          ? linkTo("", "", { file: subject.file })
          : linkToFile(subject.file, line);
  return (
    <li class="row">
      <span class="what">
        <span class="tag">{subject.kind}</span>
        {target ? (
          <a data-row href={href}>
            {titleOf(subject)}
          </a>
        ) : (
          titleOf(subject)
        )}
        <span class="place">{placeText({ file: subject.file, line })}</span>
      </span>
      {target ? (
        <MarkButton target={target} />
      ) : (
        <span class="actions">
          <span class="tag">{markText(placed)} · unplaced</span>
          {remove && <ConfirmButton label="Remove" onConfirm={remove} />}
        </span>
      )}
      {note && <p class="remark">{note}</p>}
      <p class="message">
        {by && `${by}, `}
        {dateText(at)}. {STATUS_WORDS[status]}
      </p>
    </li>
  );
}

function MarksPage({ project, route }: ViewProps): VNode {
  const { all, readOnly, location, trouble } = useMarks();
  const [options, setOptions] = useState<PromptOptions>({ survivors: true, unmarkedFindings: false });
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
  const matches = matcher(route.query.q);
  const order = orderOf(ORDERS, route.query.sort);
  const shown = all.filter((placed) =>
    matches(titleOf(placed.judgment.subject), placed.judgment.subject.file, placed.judgment.note, markText(placed)),
  );
  return (
    <>
      <Head title="Marks" about={location}>
        <button class="button scripted" type="button" onClick={() => download("proofline.judgments.json", jsonOf(all))}>
          Export JSON
        </button>
      </Head>
      <div class="columns">
        <div class="stack">
          <div class="card">
            <Trouble error={trouble || refusal} />
            {all.length > 0 && (
              <Toolbar what="marks" filter={route.query.q}>
                <OrderMenu orders={ORDERS} chosen={order} />
              </Toolbar>
            )}
            <ul class="rows notices">
              {ordered(shown, order).map((placed) => (
                <MarkItem
                  key={placed.judgment.id}
                  placed={placed}
                  remove={
                    readOnly ? undefined : () => changeMarks((storage) => storage.remove(placed.judgment)).catch(refuse)
                  }
                />
              ))}
            </ul>
            {shown.length === 0 && (
              <p class="empty">
                {all.length > 0
                  ? "Nothing matches."
                  : "No marks yet. Use the flag beside any finding, function, test or line to agree, call it a false alarm, or ask for a test."}
              </p>
            )}
          </div>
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
