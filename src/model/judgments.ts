// What readers say of a report. A judgment is shown beside the facts, and nothing in a Report depends on one.
import { z } from "zod";
import { lineNumber, natural } from "./primitives.ts";

export const JUDGMENTS_FILE = "proofline.judgments.json";

const text = z.string().max(10_000);
/** Of the text that was judged, without its layout. Absent where the source was not at hand. */
const fingerprint = z.string().max(64).optional();

/** What else looked like it when it was marked. Absent from the marks of 0.1.0. */
const amongSchema = z.object({
  /** How many had its name, itself included. */
  namesakes: natural,
  /** How many of those had its text too, and which of them it was. */
  twins: natural,
  index: natural,
  /** Of the lines around it, where they told it from its twins. */
  around: fingerprint,
  /** Of its text without its name, where nothing else in its file had that text. */
  body: fingerprint,
});
export type Among = z.infer<typeof amongSchema>;

const among = amongSchema.optional();
/** `version` is of the whole file. */
const located = { file: text, line: lineNumber.optional(), fingerprint, among, version: fingerprint };

/** What was judged, by name and text rather than by line, so that a later report can find it again. */
export const subjectSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("finding"),
    ...located,
    finding: text,
    code: text,
    test: text.optional(),
    /** Of its message, where that holds the values that a reader accepts. */
    said: fingerprint,
  }),
  /** Removed lines, or all of a file's change. `key` is a digest of that text. */
  z.object({ kind: z.literal("edit"), ...located, key: text, title: text }),
  z.object({ kind: z.literal("function"), ...located, name: text }),
  z.object({ kind: z.literal("test"), ...located, name: text, project: text.optional(), repeat: natural.optional() }),
  z.object({
    kind: z.literal("line"),
    ...located,
    line: lineNumber,
    /** The start of its text, so that a reader can tell what an unplaced mark was about. */
    excerpt: text.optional(),
    /** Of the nearest lines above and below that hold a word. */
    neighbours: z.array(z.string().max(64)).max(2).optional(),
    /** The function that holds the line, how far below its first line the line stands, and how far its last does. */
    within: z.object({ name: text, offset: natural, span: natural.optional(), fingerprint, among }).optional(),
  }),
]);
export type Subject = z.infer<typeof subjectSchema>;

const time = z.iso.datetime({ offset: true });

export const removalSchema = z.object({
  /** It stays with the mark, wherever its subject moves. */
  id: z.string().regex(/^[\w-]{1,64}$/),
  at: time,
  /** The `at` of each earlier state of this mark that its writer saw. */
  replaces: z.array(time).max(100).optional(),
});
/** Kept, or any older copy of the mark would bring it back. */
export type Removal = z.infer<typeof removalSchema>;

export const judgmentSchema = z.object({
  id: removalSchema.shape.id,
  subject: subjectSchema,
  mark: z.enum(["agree", "false-alarm", "needs-test", "accept", "comment"]),
  note: text.default(""),
  by: z.string().max(200).optional(),
  at: time,
  replaces: removalSchema.shape.replaces,
});
export type Judgment = z.infer<typeof judgmentSchema>;
export type Mark = Judgment["mark"];

export interface JudgmentsFile {
  format: "proofline-judgments";
  formatVersion: 1;
  judgments: Judgment[];
  removed?: Removal[];
}
