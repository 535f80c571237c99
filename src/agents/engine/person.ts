// The one seam through which a run asks a person.

export interface Question {
  /** The engine asks `permission` and `outside-change`. A recipe names its own. */
  kind: string;
  text: string;
  /** Without them, the reply is free text. */
  choices?: string[];
  /** The choice that holds when nobody is there. Without one, the run stops until somebody is. */
  fallback?: string;
  /** More for a page to show, such as a document. */
  detail?: unknown;
}

export interface Reply {
  /** One of the choices, or the free text. */
  answer: string;
  note?: string;
}

/** Undefined means that nobody is there. `signal` withdraws the question, and `key` is the one in the log. */
export type Person = (question: Question, signal: AbortSignal, key: string) => Promise<Reply | undefined>;
