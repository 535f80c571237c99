import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Judgment, Mark, Subject } from "../../src/model/judgments.ts";
import { placeText } from "../../src/render/links.ts";
import { currentProject } from "../data/current.ts";
import { Refusal } from "../data/service.ts";
import { closeDialog, Dialog, openDialog } from "../dialogs/dialog.tsx";
import { ConfirmButton } from "../parts/confirm-button.tsx";
import { Trouble } from "../parts/trouble.tsx";
import type { Placed } from "./placing.ts";
import type { MarkStorage } from "./storage.ts";
import { changeMarks, useMarks } from "./store.ts";
import { idOf, MARK_WORDS, marksFor, subjectOf, type Target, titleOf } from "./subjects.ts";

function quoted({ by, mark, note }: Judgment): string {
  return `${by} marked it “${MARK_WORDS[mark]}”${note ? `: ${note}` : "."}`;
}

function MarkDialog({ id, subject, placed }: { id: string; subject: Subject; placed?: Placed }): VNode {
  const [mark, setMark] = useState<Mark>(placed?.judgment.mark ?? (marksFor(subject)[0] as Mark));
  const [note, setNote] = useState(placed?.judgment.note ?? "");
  const [seen, setSeen] = useState(placed?.judgment);
  const [trouble, setTrouble] = useState<unknown>();
  // It came in while this reader was writing.
  const theirs = seen !== placed?.judgment ? seen : undefined;
  const apply = (change: (storage: MarkStorage) => Promise<void>): void => {
    changeMarks(change).then(closeDialog, (error) => {
      const overtaking = error instanceof Refusal ? (error.answer?.mark as Judgment | undefined) : undefined;
      if (overtaking) setSeen(overtaking);
      setTrouble(overtaking ? undefined : error);
    });
  };
  const put = (text: string): void =>
    apply((storage) => storage.put({ id, subject, mark, note: text.trim(), at: new Date().toISOString() }, seen));
  const save = (event: Event): void => {
    event.preventDefault();
    if (!theirs) put(note);
  };
  return (
    <Dialog title={`Mark this ${subject.kind}`} unsaved={note !== (placed?.judgment.note ?? "")}>
      <form class="dialog-body" onSubmit={save}>
        <p>
          <strong>{titleOf(subject)}</strong> <span class="place">{placeText(subject)}</span>
        </p>
        {placed?.status === "stale" && (
          <p class="notice warn">It has changed since it was marked. Saving renews the mark.</p>
        )}
        <fieldset class="choices">
          <legend class="unseen">Mark</legend>
          {marksFor(subject).map((value) => (
            <label key={value}>
              <input
                type="radio"
                name="mark"
                checked={mark === value}
                data-first={mark === value || undefined}
                onChange={() => setMark(value)}
              />
              {MARK_WORDS[value]}
            </label>
          ))}
        </fieldset>
        <textarea
          class="field"
          rows={3}
          maxLength={10_000}
          aria-label="Note"
          placeholder="A note, for the next reader or a coding agent"
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
        <Trouble error={trouble} />
        {theirs ? (
          <>
            <div class="notice warn" role="alert">
              <p>
                Yours is not saved yet: {theirs.by} has marked this “{MARK_WORDS[theirs.mark]}” meanwhile.
              </p>
              {theirs.note && <p class="remark">{theirs.note}</p>}
            </div>
            <div class="actions">
              <button class="button" type="button" onClick={closeDialog}>
                Keep theirs
              </button>
              <button class="button" type="button" onClick={() => put(note)}>
                Replace theirs
              </button>
              <button class="button primary" type="button" onClick={() => put(`${note.trim()}\n\n${quoted(theirs)}`)}>
                Save mine, and quote theirs
              </button>
            </div>
          </>
        ) : (
          <div class="actions">
            <span class="muted">
              {seen?.by ? `Saving replaces the mark of ${seen.by}.` : "A mark changes no measured fact."}
            </span>
            {seen && <ConfirmButton label="Remove" onConfirm={() => apply((storage) => storage.remove(seen))} />}
            <button class="button primary" type="submit">
              Save
            </button>
          </div>
        )}
      </form>
    </Dialog>
  );
}

async function edit(target: Target, placed: Placed | undefined): Promise<void> {
  const project = await currentProject();
  const subject = await subjectOf(project, target);
  openDialog(<MarkDialog id={placed?.judgment.id ?? idOf(project, subject)} subject={subject} placed={placed} />);
}

export function markText({ judgment, status }: Placed): string {
  return `${MARK_WORDS[judgment.mark]}${status === "stale" ? " · stale" : ""}`;
}

/** Shows a thing's mark, and opens the dialog that changes it. */
export function MarkButton({ target, worded }: { target: Target; worded?: boolean }): VNode | null {
  const { on, readOnly } = useMarks();
  const placed = on(target);
  if (readOnly && !placed) return null;
  return (
    <button
      type="button"
      class={`mark ${placed ? `set ${placed.status}` : worded ? "worded" : ""}`}
      disabled={readOnly}
      aria-label={placed ? undefined : `Mark this ${target.kind}`}
      title={placed?.judgment.note || `Mark this ${target.kind}`}
      onClick={() => edit(target, placed)}
    >
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
        <path d="M4 14V2.5h8.5L10.5 6l2 3.5H4" />
      </svg>
      {placed ? markText(placed) : worded && "Mark"}
    </button>
  );
}
