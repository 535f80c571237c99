// What a run has for a person, and they for it. The page and the terminal share one, so the first answer is the answer.
import { EventEmitter } from "node:events";
import { z } from "zod";
import { UsageError } from "../../model/errors.ts";
import type { Listener } from "../engine/events.ts";
import { notesIn } from "../engine/notes.ts";
import { documentsOf, type Note, type Person, type Question, type Reply } from "../engine/person.ts";
import type { Run } from "../engine/run.ts";
import { RunStopped } from "../engine/stopped.ts";
import { hashOf } from "../engine/workspace/snapshots.ts";
import { type Kept, keptIn } from "./kept.ts";
import { LONGEST_TEXT, type Pending } from "./view.ts";

export const noteSchema = z.object({
  id: z.string().min(1).max(64),
  text: z.string(),
  on: z.object({ document: z.string(), quote: z.string(), passage: z.int().optional(), around: z.string().optional() }),
});
const unsentSchema = z.array(noteSchema.extend({ about: z.string(), onlyFor: z.string().optional() }));
type Unsent = z.infer<typeof unsentSchema>;

interface Waiting extends Omit<Pending, "notes"> {
  settle(reply?: Reply): void;
}

function checked(text: string): string {
  if (text.trim() === "") throw new UsageError("There is no text. Write something first.");
  if (text.length > LONGEST_TEXT) throw new UsageError(`The text is over ${LONGEST_TEXT} characters. Shorten it.`);
  return text.trim();
}

/** Its methods throw a UsageError that the person can be shown. */
export class Inbox extends EventEmitter<{ change: [] }> {
  readonly #stopping = new AbortController();
  readonly signal: AbortSignal = this.#stopping.signal;
  #run?: Run;
  #kept?: Kept<Unsent>;
  #unsent: Unsent = [];
  #waiting: Waiting[] = [];
  #attendants = 0;

  get run(): Run {
    if (!this.#run) throw new Error("The inbox has no run yet.");
    return this.#run;
  }

  open(run: Run): void {
    this.#run = run;
    // Each open tab listens.
    this.setMaxListeners(0);
    this.#kept = keptIn(run.out, "unsent-notes.json", unsentSchema);
    this.#unsent = (this.#kept.read() ?? []).filter(({ id }) => !this.#isSent(id));
  }

  /** Questions wait for as long as a page or a terminal attends. Gives the function to leave. */
  attend(): () => void {
    this.#attendants++;
    return () => {
      if (--this.#attendants === 0) for (const { settle } of this.#waiting) settle();
    };
  }

  readonly hear: Listener = (event) => {
    // Only now that the log has them.
    if (event.type === "reply" && event.notes) this.#keep(this.#unsent.filter(({ id }) => !this.#isSent(id)));
    this.emit("change");
  };

  readonly ask: Person = async (question: Question, signal, key) => {
    if (this.#attendants === 0 || signal.aborted) return undefined;
    const start = this.run.events.find((event) => event.type === "start");
    const about = hashOf(JSON.stringify([start?.identity, key]));
    const id = hashOf(JSON.stringify([about, question]));
    return new Promise((resolve) => {
      const withdraw = (): void => settle();
      const settle = (reply?: Reply): void => {
        signal.removeEventListener("abort", withdraw);
        this.#waiting = this.#waiting.filter((each) => each.id !== id);
        resolve(reply);
        this.emit("change");
      };
      signal.addEventListener("abort", withdraw);
      this.#waiting.push({ id, about, question, settle });
      this.emit("change");
    });
  };

  /** The oldest first. */
  get pending(): Pending[] {
    return this.#waiting.map(({ id, about, question }) => ({ id, about, question, notes: this.#notesAbout(about) }));
  }

  /** The unsent notes go with it. */
  answer(id: string, answer: string, comment = ""): void {
    const { question, about, settle } = this.#find(id);
    if (question.choices?.includes(answer) === false)
      throw new UsageError(`The answer must be one of: ${question.choices.join(", ")}.`);
    const notes = this.#notesAbout(about);
    const note = comment.trim() === "" ? undefined : checked(comment);
    const reply = { answer: question.choices ? answer : checked(answer), ...(notes.length > 0 && { notes }) };
    // No recipe sees the reply to one of the engine's own questions, so none would pass its comment on.
    const isEngines = question.kind === "permission" || question.kind === "outside-change";
    if (note && isEngines) this.say(id.slice(0, 32), note);
    settle(note && !isEngines ? { ...reply, note } : reply);
  }

  /** A note with the same id is replaced. */
  annotate(id: string, note: z.infer<typeof noteSchema>): void {
    const { question, about } = this.#find(id);
    const document = documentsOf(question).find(({ title }) => title === note.on.document);
    if (!document) throw new UsageError("The question has no such document.");
    if (this.#isSent(note.id)) return;
    const on = { ...note.on, quote: note.on.quote.slice(0, LONGEST_TEXT) };
    const added = { id: note.id, text: checked(note.text), on, about, onlyFor: document.onlyFor };
    this.#keep([...this.#unsent.filter((each) => each.id !== note.id), added]);
  }

  removeNote(id: string): void {
    if (this.#isSent(id)) throw new UsageError("That note has been sent.");
    this.#keep(this.#unsent.filter((each) => each.id !== id));
  }

  /** The same id counts once, so a request may be repeated. */
  say(id: string, text: string): void {
    if (this.#isSent(id)) return;
    const last = this.run.events.at(-1)?.type;
    if (last === "end" || last === "stop") throw new UsageError("The run is over, so no agent would hear it.");
    this.run.note(id, checked(text));
  }

  stop(): void {
    this.#stopping.abort(new RunStopped("a person stopped it"));
    this.emit("change");
  }

  #find(id: string): Waiting {
    const found = this.#waiting.find((each) => each.id === id);
    if (found) return found;
    throw new UsageError("That question is no longer open: it has been answered or withdrawn.");
  }

  #isSent(id: string): boolean {
    return notesIn(this.run.events).some((note) => note.id === id);
  }

  #notesAbout(wanted: string): Note[] {
    return this.#unsent.flatMap(({ about, ...note }) => (about === wanted ? note : []));
  }

  #keep(unsent: Unsent): void {
    this.#kept?.write(unsent.length > 0 ? unsent : undefined);
    this.#unsent = unsent;
    this.emit("change");
  }
}
