// assessment.json. What the agent said is under `opinion`, and all else is ours.
import { z } from "zod";
import { changeSchema } from "../../model/change.ts";
import { natural } from "../../model/primitives.ts";
import { findingSchema, functionReportSchema, totalsSchema } from "../../model/report.ts";
import { VERDICTS } from "../../model/words.ts";
import { KINDS, opinionSchema } from "./answers.ts";

const testName = z.object({ file: z.string(), name: z.string() });

const checkedPlaceSchema = z.object({
  status: z.enum(["found", "missing", "new", "not-checked"]),
  /** Why it is missing, new or not checked. */
  note: z.string().optional(),
  /** The function that was named, or that holds the line. With `missing`, only the line is wrong. */
  function: z.string().optional(),
  /** Absent where our run did not measure the function. */
  measures: functionReportSchema.pick({ state: true, lines: true, tests: true }).optional(),
  /** The first of the tests that entered it. */
  tests: z.array(testName).optional(),
});
export type CheckedPlace = z.infer<typeof checkedPlaceSchema>;

const trialSchema = z.object({
  /** `not-red`: it fails, but not for a reason of the product's. */
  outcome: z.enum(["red", "green", "not-red", "not-run"]),
  /** What we saw, as a sentence. */
  note: z.string(),
  /** The red tests, how each failed, and the first of the functions that it entered. */
  red: z.array(z.object({ name: z.string(), message: z.string(), entered: z.array(z.string()) })),
});
export type Trial = z.infer<typeof trialSchema>;

const reproductionSchema = trialSchema.extend({ file: z.string(), text: z.string() });
export type Reproduction = z.infer<typeof reproductionSchema>;

const scoreSchema = z.object({
  /** A wrong guess is a result like any other. Only a test that could not be run leaves the score open. */
  verdict: z.enum(["PASS", "INCONCLUSIVE"]),
  fix: z.string(),
  before: z.string(),
  /** The product files that the fix changed, and those of their functions that it changed or removed. */
  changed: z.array(z.object({ file: z.string(), functions: z.array(z.string()) })),
  /** For each of the opinion's places, the closest that the fix came to it. A missing place is `none`. */
  hits: z.array(z.enum(["function", "file", "none"])),
  test: z.object({ before: trialSchema, after: trialSchema }).optional(),
});
export type Score = z.infer<typeof scoreSchema>;

export const assessmentSchema = z.object({
  formatVersion: z.literal(1),
  id: z.string().regex(/^[\w-]+$/),
  kind: z.enum(KINDS),
  at: z.string(),
  commit: z.string().optional(),
  /** The working tree differed from `commit`. */
  hasEdits: z.boolean().optional(),
  input: z.string(),
  verdict: z.enum(VERDICTS),
  reasons: z.array(z.string()),
  notes: z.array(z.string()),
  rounds: natural,
  /** Absent where no test could be run. */
  totals: totalsSchema.optional(),
  /** Absent where no answer was valid. */
  opinion: opinionSchema.optional(),
  /** `places[i]` is what we found at `opinion.places[i]`. */
  places: z.array(checkedPlaceSchema),
  reproduction: reproductionSchema.optional(),
  checklist: z.array(z.string()).optional(),
  check: z
    .object({ base: z.string(), answers: changeSchema.shape.answers, findings: z.array(findingSchema) })
    .optional(),
  score: scoreSchema.optional(),
});
export type Assessment = z.infer<typeof assessmentSchema>;
