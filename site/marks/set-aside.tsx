// Judgments that are in no export, and wait for the reader to say what becomes of them.
import type { VNode } from "preact";
import type { Judgment } from "../../src/model/judgments.ts";
import { counted } from "../../src/render/numbers.ts";
import { ConfirmButton } from "../parts/confirm-button.tsx";
import { Card } from "../views/view.tsx";
import { useKept } from "../visit/visit.ts";
import { editMark } from "./mark-dialog.tsx";
import { MarkItem } from "./mark-item.tsx";
import { changeMarks, currentDrafts, refreshDrafts, useMarks } from "./store.ts";
import { MARK_WORDS } from "./subjects.ts";

function Button({ label, onClick }: { label: string; onClick(): unknown }): VNode {
  return (
    <button class="button" type="button" onClick={onClick}>
      {label}
    </button>
  );
}

export function SetAside({ refuse }: { refuse(error: unknown): void }): VNode {
  const { drafts, dropped, elsewhere } = useMarks();
  const [isShown, show] = useKept("set-aside", false);
  const discard = (id: string): void => {
    currentDrafts().remove(id);
    void refreshDrafts();
  };
  const restore = (judgment: Judgment): Promise<void> =>
    changeMarks((storage) => storage.put({ ...judgment, at: new Date().toISOString() }, judgment)).catch(refuse);
  const adopt = (some: Judgment[]): Promise<void> =>
    changeMarks(async (storage) => {
      for (const judgment of some) await storage.put(judgment);
    }).catch(refuse);
  return (
    <>
      {drafts.length > 0 && (
        <Card title="Drafts" aside="Typed, and not saved">
          <ul class="rows notices">
            {drafts.map(({ target, ...draft }) => (
              <MarkItem key={draft.judgment.id} {...draft} target={target}>
                {target && <Button label="Continue" onClick={() => editMark(target, draft)} />}
                <ConfirmButton label="Discard" onConfirm={() => discard(draft.judgment.id)} />
              </MarkItem>
            ))}
          </ul>
        </Card>
      )}
      {dropped.length > 0 && (
        <Card title="No longer in the project's file" aside="Removed there, or on another branch. Not exported.">
          <ul class="rows notices">
            {dropped.map((judgment) => (
              <MarkItem key={judgment.id} judgment={judgment}>
                <span class="tag">{MARK_WORDS[judgment.mark]}</span>
                <Button label="Restore" onClick={() => restore(judgment)} />
                <ConfirmButton
                  label="Remove"
                  onConfirm={() => changeMarks((storage) => storage.remove(judgment)).catch(refuse)}
                />
              </MarkItem>
            ))}
          </ul>
        </Card>
      )}
      {elsewhere.length > 0 && (
        <Card title="Another project of this name">
          <div class="card-body actions">
            <p class="muted">
              This browser has {counted(elsewhere.length, "mark")} that may be another project's, or this one's from
              before it moved.
            </p>
            {isShown ? (
              <Button label="Use all here" onClick={() => adopt(elsewhere)} />
            ) : (
              <Button label="Show" onClick={() => show(true)} />
            )}
          </div>
          {isShown && (
            <ul class="rows notices">
              {elsewhere.map((judgment) => (
                <MarkItem key={judgment.id} judgment={judgment}>
                  <span class="tag">{MARK_WORDS[judgment.mark]}</span>
                  <Button label="Use here" onClick={() => adopt([judgment])} />
                </MarkItem>
              ))}
            </ul>
          )}
        </Card>
      )}
    </>
  );
}
