import type { VNode } from "preact";
import type { View } from "../../src/agents/ui/view.ts";
import { call, useAction } from "./connection.ts";
import { useDraft } from "./draft.ts";
import { Problem, TextBox } from "./text-box.tsx";

function fateOf({ task, onlyFor, isUnread }: View["sent"][number], isFinished: boolean): string {
  if (task) return `In the ${task.agent}'s prompt for ${task.key}`;
  if (isUnread) return `Not read: only Revise sends a note to the ${onlyFor}`;
  if (isFinished) return "No prompt followed, so no agent has read it";
  return onlyFor ? `Waits for the ${onlyFor}'s next prompt` : "Waits for the next prompt";
}

export function Say({ view }: { view: View }): VNode {
  const [draft, setDraft] = useDraft<{ id: string; text: string }>("say");
  const action = useAction();
  const isFinished = view.state === "finished";
  const send = (): void => action.run(() => call("say", draft ?? { id: "-", text: "" }).then(() => setDraft()));
  return (
    <section class="card" aria-labelledby="say">
      <div class="card-head">
        <h2 id="say">Your words to the agent</h2>
      </div>
      <div class="card-body stack">
        {!isFinished && (
          <>
            <TextBox
              label="Say something, for the next prompt"
              value={draft?.text ?? ""}
              // The same words sent twice have one id, and count once.
              onText={(text) => setDraft({ id: crypto.randomUUID(), text })}
              onSend={send}
            />
            <div class="buttons">
              <button class="button" type="button" disabled={action.isBusy || !draft?.text.trim()} onClick={send}>
                Say it
              </button>
            </div>
            <Problem action={action} />
          </>
        )}
        {isFinished && view.sent.length === 0 && <p class="muted">You sent no note.</p>}
        {view.sent.length > 0 && (
          <ul class="note-list">
            {view.sent.toReversed().map((note) => (
              <li key={note.id}>
                {note.on && <q>{note.on.quote}</q>}
                <p class="lines">{note.text}</p>
                <p class="muted">{fateOf(note, isFinished)}</p>
              </li>
            ))}
          </ul>
        )}
      </div>
    </section>
  );
}
