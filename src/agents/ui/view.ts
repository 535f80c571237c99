// What the server tells the page. The page's code imports this file, so it needs nothing of Node's.
import type { Verdict } from "../../model/words.ts";
import type { Document, Note, Question } from "../engine/person.ts";

/** Of a note, a comment or an answer, in characters. */
export const LONGEST_TEXT = 20_000;

export interface Pending {
  /** Differs where the question does, so that nobody approves what they have not been shown. */
  id: string;
  /** The same for this point of the run after a restart, whatever the documents then say. Drafts are kept under it. */
  about: string;
  question: Question;
  /** They go with the answer. */
  notes: Note[];
}

/** One event, as a line. */
export interface Row {
  /** Among the run's events. */
  index: number;
  at: string;
  label: string;
  tone?: "good" | "warn" | "bad";
  text: string;
  key?: string;
  /** Whether it has a body to fetch. */
  opens?: boolean;
}

export interface Body {
  text?: string;
  documents?: Document[];
}

export interface Standing {
  state: "working" | "waiting" | "stopping" | "stopped" | "finished";
  headline: string;
  detail: string;
  since: string;
}

export interface View extends Standing {
  /** With which the command ended, once the run had finished. */
  verdict?: Verdict;
  recipe: string;
  project: string;
  counts: { tasks: number; passed: number; failed: number };
  pending: Pending[];
  /** Those that are only to be read. */
  documents: Document[];
  sent: (Note & { task?: { key: string; agent: string }; isUnread?: boolean })[];
  /** The newest first. */
  rows: Row[];
  /** How many rows are too old to be among them. */
  earlier: number;
}
