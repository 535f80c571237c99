// The work list of `proofline next`.
import { z } from "zod";
import { lineNumber, natural, placeSchema } from "./primitives.ts";
import { VERDICTS } from "./words.ts";

/** Most urgent first. A finding that blocks comes right after missing data, whatever its kind. */
export const WORK_KINDS = [
  "failure",
  "missing-data",
  "fake",
  "finding",
  "untested-change",
  "survivor",
  "advice",
  "untested",
] as const;

export const workItemSchema = z.object({
  kind: z.enum(WORK_KINDS),
  file: z.string(),
  line: lineNumber.nullable(),
  /** Of the test, or of the function. */
  name: z.string().nullable(),
  /** What was seen, and what to do. */
  message: z.string(),
  /** For a finding. */
  code: z.string().optional(),
  blocks: z.literal(true).optional(),
  /** For a failure: the values that it compared, where it was thrown, and how many more tests fail in the same way. */
  expected: z.string().optional(),
  actual: z.string().optional(),
  at: placeSchema.optional(),
  alike: natural.optional(),
  /** It is from an earlier run, and the later ones did not look at it. */
  earlier: z.literal(true).optional(),
});
export type WorkItem = z.infer<typeof workItemSchema>;

/** An item with what it takes to fold it, and to tell whether a later run has looked at it again. */
const trackedItemSchema = workItemSchema.extend({
  /** The same for failures with one error. For a survivor, its id. */
  key: z.string().optional(),
  /** Of the function that holds a survivor, or else of the file. */
  hash: z.string().optional(),
  /** How many lines a survivor is below the start of its function. */
  offset: natural.optional(),
});
export type TrackedItem = z.infer<typeof trackedItemSchema>;

export const workSchema = z.object({
  /** Those of the last run. */
  verdict: z.enum(VERDICTS),
  reasons: z.array(z.string()),
  items: z.array(trackedItemSchema),
});
export type Work = z.infer<typeof workSchema>;
