// What `agent write` adds to a report.
import { z } from "zod";
import { countSchema, lineNumber, natural } from "./primitives.ts";

/** In the order in which a round meets them. */
export const GATES = [
  "agent",
  "scope",
  "text",
  "softened",
  "bent",
  "runs",
  "flagged",
  "kills",
  "gaming",
  "reviewer",
] as const;

const objectionSchema = z.object({ gate: z.enum(GATES), message: z.string() });
/** Why a gate refused a test. */
export type Objection = z.infer<typeof objectionSchema>;

export const suspectedBugSchema = z.object({
  test: z.string(),
  /** The failing case as the agent wrote it, and its line in that version of the owner file. */
  code: z.string(),
  line: lineNumber.optional(),
  message: z.string(),
  expected: z.string().optional(),
  actual: z.string().optional(),
  /** In the last round. `bent`: the agent changed the expectation to fit the product, and was refused. */
  fate: z.enum(["failing", "withdrawn", "bent"]),
  /** The ids of the mutants on which the case passes. One of them may be the right code. */
  passesOn: z.array(z.string()).optional(),
  /** An earlier run found it, and the function's text is unchanged. */
  isEarlier: z.boolean().optional(),
});
export type SuspectedBug = z.infer<typeof suspectedBugSchema>;

/** Of one function, under the whole suite. */
const measuresSchema = z.object({ lines: countSchema, kills: countSchema });
export type Measures = z.infer<typeof measuresSchema>;

const writtenTargetSchema = z.object({
  file: z.string(),
  name: z.string(),
  /** Its owner file. */
  path: z.string(),
  /** `skipped`: the agent was not asked. `held`: a test passed the gates, and could not be delivered. */
  outcome: z.enum(["landed", "submitted", "refused", "skipped", "held"]),
  /** Why no test got in. */
  reason: z.string().optional(),
  /** Its page in the review queue. */
  url: z.string().optional(),
  /** The agent's frozen list. */
  cases: z.string().optional(),
  /** A round with no objection passed the gates. */
  rounds: z.array(z.object({ objections: z.array(objectionSchema), newlyKilled: natural })),
  seconds: z.number(),
  before: measuresSchema,
  after: measuresSchema,
  suspectedBugs: z.array(suspectedBugSchema),
});
export type WrittenTarget = z.infer<typeof writtenTargetSchema>;

export const writingSchema = z.object({
  /** Tells this run from any other. A resumed run keeps it. */
  run: z.string(),
  seconds: z.number(),
  targets: z.array(writtenTargetSchema),
  /** Functions that were no target of this run, and whose suspected bugs are still open. */
  others: z.array(writtenTargetSchema.pick({ file: true, name: true, suspectedBugs: true })).optional(),
});
export type Writing = z.infer<typeof writingSchema>;

export function suspectedIn({ targets, others = [] }: Writing): (SuspectedBug & { file: string; name: string })[] {
  return [...targets, ...others].flatMap(({ file, name, suspectedBugs }) =>
    suspectedBugs.map((bug) => ({ ...bug, file, name })),
  );
}

export function gotIn({ outcome }: Pick<WrittenTarget, "outcome">): boolean {
  return outcome === "landed" || outcome === "submitted";
}
