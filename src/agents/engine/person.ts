// The one seam through which a run asks a person.

export interface Question {
  /** The engine asks `permission` and `outside-change`. A recipe names its own. */
  kind: string;
  text: string;
  /** Without them, the reply is free text. */
  choices?: string[];
  /** The choice that holds when nobody is there. Without one, the run stops until somebody is. */
  fallback?: string;
  /** More to show. `{ documents: Document[] }` can be read and annotated, and anything else is shown as JSON. */
  detail?: unknown;
  /** The recipe puts the reply's `notes` into its prompts itself, so the engine adds none of them. */
  passesOnNotes?: boolean;
}

export interface Document {
  title: string;
  markdown: string;
  /** The one agent that may see it. A note quotes its passage, so it waits for a prompt to that agent. */
  onlyFor?: string;
}

/** A person's words for an agent. The engine adds them to the next prompt. */
export interface Note {
  id: string;
  text: string;
  /** `passage` counts the document's blocks on the page. `around` is that block, where `quote` is only a part of it. */
  on?: { document: string; quote: string; passage?: number; around?: string };
  onlyFor?: string;
}

export interface Reply {
  /** One of the choices, or the free text. */
  answer: string;
  /** A comment on the whole, which the recipe passes on. */
  note?: string;
  /** On passages of the documents. */
  notes?: Note[];
}

/** Undefined means that nobody is there. `signal` withdraws the question, and `key` is the one in the log. */
export type Person = (question: Question, signal: AbortSignal, key: string) => Promise<Reply | undefined>;

/** A note names its document by the title, so a title that is taken gets a number. */
export function documentsOf({ detail }: Pick<Question, "detail">): Document[] {
  const documents = (detail as { documents?: unknown } | null | undefined)?.documents;
  const all: Document[] = Array.isArray(documents) ? documents : [];
  return all.map((each, at) =>
    all.findIndex(({ title }) => title === each.title) === at ? each : { ...each, title: `${each.title} (${at + 1})` },
  );
}
