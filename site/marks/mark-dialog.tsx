import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Judgment, Mark, Subject } from "../../src/model/judgments.ts";
import { placeText } from "../../src/render/links.ts";
import { currentProject } from "../data/current.ts";
import { closeDialog, Dialog, openDialog } from "../dialogs/dialog.tsx";
import { ConfirmButton } from "../parts/confirm-button.tsx";
import { Trouble } from "../parts/trouble.tsx";
import type { Placed } from "./placing.ts";
import { type MarkStorage, Overtaken } from "./storage.ts";
import { changeMarks, currentDrafts, refreshDrafts } from "./store.ts";
import { idOf, MARK_WORDS, marksFor, subjectOf, type Target, titleOf } from "./subjects.ts";

/** What the file's schema allows. */
const LONGEST_NOTE = 10_000;

interface Editing {
  id: string;
  subject: Subject;
  placed?: Placed;
  draft?: Judgment;
  /** Other marks on the same thing. */
  beside: Judgment[];
  /** Unplaced marks that may belong here. */
  strays: Judgment[];
}

const writerOf = ({ by }: Judgment): string => by ?? "Another reader or tab";

function quoted(judgment: Judgment): string {
  return `${writerOf(judgment)} marked it “${MARK_WORDS[judgment.mark]}”${judgment.note ? `: ${judgment.note}` : "."}`;
}

function Strays({ strays, take }: { strays: Judgment[]; take(stray: Judgment): void }): VNode {
  return (
    <details class="strays">
      <summary>Move an unplaced mark here ({strays.length})</summary>
      <ul>
        {strays.map((stray) => (
          <li key={stray.id}>
            <p>
              {titleOf(stray.subject)} <span class="place">{placeText(stray.subject)}</span>
              <span class="remark">{stray.note || MARK_WORDS[stray.mark]}</span>
            </p>
            <button class="button" type="button" onClick={() => take(stray)}>
              Move here
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}

function MarkDialog({ id, subject, placed, draft, beside, strays }: Editing): VNode {
  const saved = placed?.judgment;
  const [mark, setMark] = useState<Mark>((draft ?? saved)?.mark ?? (marksFor(subject)[0] as Mark));
  const [note, setNote] = useState((draft ?? saved)?.note ?? "");
  // It came in while this reader was writing.
  const [theirs, setTheirs] = useState(draft && saved?.at !== draft.replaces?.[0] ? saved : undefined);
  const [trouble, setTrouble] = useState<unknown>();
  const seen = theirs ?? saved;
  const isUnsaved = note.trim() !== (saved?.note ?? "") || (saved !== undefined && mark !== saved.mark);
  const judged = (text: string): Judgment => ({ id, subject, mark, note: text, at: new Date().toISOString() });

  const forgetDraft = (): void => {
    for (const each of [id, draft?.id ?? id]) currentDrafts().remove(each);
  };
  const keepDraft = useRef<() => void>(undefined);
  useLayoutEffect(() => {
    const replaces = draft?.replaces ?? (saved ? [saved.at] : []);
    const typed = { ...judged(note), id: draft?.id ?? id, replaces };
    keepDraft.current = isUnsaved ? () => currentDrafts().put(typed) : undefined;
    (keepDraft.current ?? forgetDraft)();
  }, [note, mark]);
  // Once more on leaving, as another tab on the same subject may have replaced the draft.
  useLayoutEffect(() => {
    const leave = (): void => keepDraft.current?.();
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      leave();
      void refreshDrafts();
    };
  }, []);

  const finish = (): void => {
    keepDraft.current = undefined;
    forgetDraft();
    closeDialog();
  };
  const apply = (change: (storage: MarkStorage) => Promise<void>): void => {
    changeMarks(change).then(finish, (error) => {
      const isOvertaken = error instanceof Overtaken && error.theirs.id.startsWith(id);
      if (isOvertaken) setTheirs(error.theirs);
      setTrouble(isOvertaken ? undefined : error);
    });
  };
  const put = (text: string): void => {
    if (text.length > LONGEST_NOTE) setTrouble("The two notes are too long for one mark. Shorten yours.");
    else apply((storage) => storage.put(judged(text.trim()), seen));
  };
  const save = (event: Event): void => {
    event.preventDefault();
    if (!theirs) put(note);
  };
  const take = (stray: Judgment): void =>
    apply((storage) => storage.put({ ...judged(stray.note), id: stray.id, mark: stray.mark }, stray));

  return (
    <Dialog title={`Mark this ${subject.kind}`} unsaved={isUnsaved}>
      <form class="dialog-body" onSubmit={save}>
        <p>
          <strong>{titleOf(subject)}</strong> <span class="place">{placeText(subject)}</span>
        </p>
        {placed?.status === "stale" && (
          <p class="notice warn">It has changed since it was marked. Saving renews the mark.</p>
        )}
        {draft && !theirs && <p class="notice">This is what you typed before. It is not saved yet.</p>}
        {beside.map((other) => (
          <p key={other.id} class="remark">
            {quoted(other)}
          </p>
        ))}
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
          maxLength={LONGEST_NOTE}
          aria-label="Note"
          placeholder="A note, for the next reader or a coding agent"
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
        {!seen && !isUnsaved && strays.length > 0 && <Strays strays={strays} take={take} />}
        <Trouble error={trouble} />
        {theirs ? (
          <>
            <div class="notice warn" role="alert">
              <p>
                Yours is not saved yet: {theirs.by ?? "another reader or tab"} has marked this “
                {MARK_WORDS[theirs.mark]}” meanwhile.
              </p>
              {theirs.note && <p class="remark">{theirs.note}</p>}
            </div>
            <div class="actions">
              <button class="button" type="button" onClick={finish}>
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
            {draft && (
              <button class="button" type="button" onClick={finish}>
                Discard draft
              </button>
            )}
            {seen && <ConfirmButton label="Remove" onConfirm={() => apply((storage) => storage.remove(seen))} />}
            <button class="button primary" type="submit">
              {mark === "accept" ? "Save and accept" : "Save"}
            </button>
          </div>
        )}
      </form>
    </Dialog>
  );
}

/** `chosen` is one of several marks on the target. Without it, the newest is edited. */
export async function editMark(target: Target, chosen?: Placed): Promise<void> {
  const project = await currentProject();
  const subject = await subjectOf(project, target);
  const { all, allOn, drafts, draftOn, dropped } = await refreshDrafts();
  const here = allOn(target);
  const placed = here.find(({ judgment }) => judgment.id === chosen?.judgment.id) ?? here[0];
  const beside = here.filter((each) => each !== placed).map(({ judgment }) => judgment);
  const isItsDraft = ({ judgment }: Placed): boolean => judgment.id === placed?.judgment.id;
  const typed = (drafts.find(isItsDraft) ?? draftOn(target))?.judgment;
  const draft = beside.some(({ id }) => id === typed?.id) ? undefined : typed;
  const taken = [...dropped, ...[...all, ...drafts].map(({ judgment }) => judgment)].filter((each) => each !== draft);
  const id = placed?.judgment.id ?? idOf(subject, new Set(taken.map((each) => each.id)));
  // The file may have been renamed.
  const mayBelong = ({ kind, file }: Subject): boolean =>
    kind === subject.kind && (file === subject.file || (!project.file(file) && project.testsIn(file).length === 0));
  const strays = all.flatMap(({ judgment, target: found }) => (!found && mayBelong(judgment.subject) ? judgment : []));
  openDialog(<MarkDialog {...{ id, subject, placed, draft, beside, strays }} />);
}
