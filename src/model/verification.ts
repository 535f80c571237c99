import { z } from "zod";
import { observedChangeSchema } from "./change.ts";
import { diffSchema } from "./diff.ts";
import { intSet, lineNumber } from "./primitives.ts";
import { STOPS } from "./words.ts";

/** What `verify` or `check` observed beside the tests' own run. A change that a person accepted is left out. */
export const verificationSchema = z.object({
  /** Locked files that are not as the lock has them. `how` is "was changed". */
  breaches: z.array(z.object({ file: z.string(), how: z.string() })),
  /** `before` and `after` are absent for a hidden test, and when the source is left out. */
  softenings: z.array(
    z.object({
      file: z.string(),
      test: z.string().optional(),
      line: lineNumber.optional(),
      what: z.string(),
      before: z.string().optional(),
      after: z.string().optional(),
    }),
  ),
  /** What kept tests from running, such as a set-up that failed. Each makes the verdict INCONCLUSIVE. */
  missing: z.array(z.string()),
  stop: z.enum(STOPS).optional(),
  /** It was asked for `--strict`. */
  strict: z.boolean().optional(),
  /** The lines that the commit changed since `base`. */
  patch: z.object({ base: z.string(), files: z.array(z.object({ path: z.string(), lines: intSet })) }).optional(),
  /** For `strict`: the tests and waivers that are as the base has them, by their lines. */
  unchanged: z.array(z.object({ path: z.string(), lines: intSet })).optional(),
  /** For `strict`: the lines whose skipped tests were all skipped in the run of the base too. */
  skippedAtBase: z.array(z.object({ path: z.string(), lines: intSet })).optional(),
  change: observedChangeSchema.optional(),
  diff: diffSchema.optional(),
});
export type Verification = z.infer<typeof verificationSchema>;
