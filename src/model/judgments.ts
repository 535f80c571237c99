// What readers say of a report. A judgment is shown beside the facts, and nothing in a Report depends on one.
import { z } from "zod";
import { UsageError } from "./errors.ts";
import { parseJson } from "./json.ts";
import { lineNumber, natural } from "./primitives.ts";

export const JUDGMENTS_FILE = "proofline.judgments.json";

const text = z.string().max(10_000);
/** Of the text that was judged, without its layout. Absent where the source was not at hand. */
const fingerprint = z.string().max(64).optional();
const located = { file: text, line: lineNumber.optional(), fingerprint };

/** What was judged, by name rather than by line, so that a later report can find it again. */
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
    /** The function that holds the line, and how far below that function's first line it stands. */
    within: z.object({ name: text, offset: natural, fingerprint }).optional(),
  }),
]);
export type Subject = z.infer<typeof subjectSchema>;

export const judgmentSchema = z.object({
  /** Made from the subject, which has one judgment at a time. */
  id: z.string().regex(/^[\w-]{1,64}$/),
  subject: subjectSchema,
  mark: z.enum(["agree", "false-alarm", "needs-test", "accept"]),
  note: text.default(""),
  by: z.string().max(200).optional(),
  at: z.iso.datetime({ offset: true }),
});
export type Judgment = z.infer<typeof judgmentSchema>;
export type Mark = Judgment["mark"];

const judgmentsFileSchema = z.object({
  format: z.literal("proofline-judgments"),
  formatVersion: z.literal(1),
  judgments: z.array(judgmentSchema),
});
export type JudgmentsFile = z.infer<typeof judgmentsFileSchema>;

const NEXT_STEP = "Correct it, or export it again from the dashboard's Marks view.";

export function parseJudgments(content: string, fileName: string): Judgment[] {
  if (/^<{7} /m.test(content)) throw new UsageError(`${fileName} holds a merge conflict. Keep both sides' marks.`);
  const parsed = judgmentsFileSchema.safeParse(parseJson(content, fileName, NEXT_STEP));
  if (parsed.success) return parsed.data.judgments;
  const [issue] = parsed.error.issues;
  throw new UsageError(`${fileName}: ${issue?.path.join(".") || "the top level"}: ${issue?.message}. ${NEXT_STEP}`);
}
