import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Document, documentsOf } from "../../src/agents/engine/person.ts";
import type { Pending } from "../../src/agents/ui/view.ts";
import { Annotated, type Place } from "./annotated.tsx";
import { call, useAction } from "./connection.ts";
import { useDraft } from "./draft.ts";
import { inOrder } from "./in-order.ts";
import { Problem, TextBox } from "./text-box.tsx";

interface Editing {
  id: string;
  text: string;
  on: Place;
  /** The question in whose document it was begun. After a restart the document may differ, and the passage be gone. */
  within?: string;
}

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** Buttons, as a link within the page would put its name in the token's place. */
function Contents({ documents }: { documents: Document[] }): VNode {
  const goTo = (title: string): void =>
    document.querySelector(`.documents > [aria-label="${CSS.escape(title)}"]`)?.scrollIntoView();
  return (
    <nav class="contents" aria-label="Documents">
      {documents.map(({ title }) => (
        <button key={title} class="button quiet" type="button" onClick={() => goTo(title)}>
          {title}
        </button>
      ))}
    </nav>
  );
}

export function OpenQuestion({ pending: { id, about, question, notes } }: { pending: Pending }): VNode {
  const [typed = "", setTyped] = useDraft<string>(`answer:${about}`);
  const [editing, setEditing] = useDraft<Editing>(`note:${about}`);
  const [isPicked, setPicked] = useState(false);
  const noting = useAction();
  const answering = useAction();
  const documents = documentsOf(question);
  const { choices } = question;

  /** A note that is still being typed is kept too, before another is begun and before the answer goes. */
  async function saveNote(): Promise<void> {
    if (editing?.text.trim()) await call("annotate", { question: id, note: editing });
    setEditing();
  }
  function edit(next: Editing): void {
    setPicked(true);
    if (next.id === editing?.id) return;
    noting.run(() => saveNote().then(() => setEditing(next)));
  }
  function send(answer: string, comment?: string): void {
    answering.run(async () => {
      await saveNote();
      await call("answer", { question: id, answer, comment });
      setTyped();
    });
  }

  const editor = editing && (
    <div class="editor" key={editing.id}>
      <q>{editing.on.quote}</q>
      <TextBox
        label="Your note"
        value={editing.text}
        takesFocus={isPicked}
        onText={(text) => setEditing({ ...editing, text })}
        onSend={() => noting.run(saveNote)}
      />
      <div class="buttons">
        <button class="button primary" type="button" onClick={() => noting.run(saveNote)}>
          Save note
        </button>
        <button class="button" type="button" onClick={() => setEditing()}>
          Cancel
        </button>
      </div>
      <Problem action={noting} />
    </div>
  );
  const detail = documents.length === 0 && question.detail !== undefined && JSON.stringify(question.detail, null, 2);
  return (
    <div class={documents.length > 0 ? "question with-documents" : "question"}>
      <section class="card asked" aria-label="Question">
        <div class="card-body stack">
          <h2 class="lines">{inOrder(question.text)}</h2>
          {documents.length > 1 && <Contents documents={documents} />}
          {detail && <pre class="block">{inOrder(detail)}</pre>}
          {notes.length > 0 && (
            <ul class="note-list" aria-label="Notes that go with your answer">
              {notes.map(({ id, text, on, onlyFor }) => (
                <li key={id}>
                  <q>{on?.quote}</q>
                  <p class="lines">{text}</p>
                  {onlyFor && <p class="muted">Only for the {onlyFor}, if your answer gives it another task</p>}
                  {on && (
                    <button class="button quiet" type="button" onClick={() => edit({ id, text, on })}>
                      Edit
                    </button>
                  )}
                  <button
                    class="button quiet"
                    type="button"
                    onClick={() => answering.run(() => call("remove-note", { id }))}
                  >
                    Remove
                  </button>
                </li>
              ))}
            </ul>
          )}
          {editing?.within !== id && editor}
          <TextBox
            label={choices ? "Comment, if any" : "Your answer"}
            value={typed}
            onText={setTyped}
            onSend={choices ? undefined : () => send(typed)}
          />
          <div class="buttons">
            {(choices ?? ["send answer"]).map((choice, at) => (
              <button
                key={choice}
                class={at === 0 ? "button primary" : "button"}
                type="button"
                disabled={answering.isBusy}
                // The second half of a double click could land on the next question.
                onClick={(event) => event.detail < 2 && (choices ? send(choice, typed) : send(typed))}
              >
                {capital(choice)}
              </button>
            ))}
          </div>
          {notes.length > 0 && <p class="muted">Your notes go with the answer, into the next prompt.</p>}
          <Problem action={answering} />
        </div>
      </section>
      {documents.length > 0 && (
        <div class="stack documents">
          {documents.map((document) => (
            <Annotated
              key={document.title}
              document={document}
              notes={notes}
              onPick={(on) => edit({ id: crypto.randomUUID(), text: "", on, within: id })}
              under={(passage) =>
                editing?.within === id &&
                editing.on.document === document.title &&
                editing.on.passage === passage &&
                editor
              }
            />
          ))}
        </div>
      )}
    </div>
  );
}
