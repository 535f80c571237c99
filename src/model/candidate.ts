// A candidate is a test that is offered for review. This is how it is re-run, and what that shows.
import { z } from "zod";
import { findingSchema } from "./report.ts";
import { OUTCOMES } from "./words.ts";

/** In a candidate's evidence: its own runs, one attempt each, and the run of the tests that were there before. */
export const CANDIDATE_SUITE = "candidate";
export const EXISTING_SUITE = "existing";

/** The function whose mutants are tried, and the test files that already enter it. */
const mutantPlanSchema = z.object({
  of: z.object({ file: z.string(), name: z.string() }),
  existing: z.array(z.string()),
});
export type MutantPlan = z.infer<typeof mutantPlanSchema>;

export const candidateTaskSchema = z.object({
  kind: z.literal("candidate"),
  path: z.string(),
  content: z.string(),
  runs: z.int().min(1),
  mutants: mutantPlanSchema.nullable(),
});
export type CandidateTask = z.infer<typeof candidateTaskSchema>;

/** `flaky` both passed and failed. */
const outcome = z.enum([...OUTCOMES, "flaky"]);
const exact = z.boolean().describe("False where the other tests' data is incomplete, so that this is an upper bound.");
const mutant = z.object({ line: z.int(), operator: z.string(), original: z.string(), replacement: z.string() });

export const rerunFactsSchema = z
  .object({
    outcome,
    runs: z.array(outcome),
    tests: z.array(z.object({ name: z.string(), outcome, error: z.string().optional() })),
    /** What went wrong outside any one test. */
    faults: z.array(z.string()),
    findings: z.array(findingSchema),
    covered: z.array(z.int()).describe("The lines of its function that it ran."),
    missed: z.array(z.int()),
    added: z
      .object({ lines: z.int(), exact, files: z.array(z.object({ path: z.string(), lines: z.array(z.int()) })) })
      .nullable()
      .describe("Lines that it covers and the commit's suite does not. Null where either did not run."),
    mutants: z
      .object({ total: z.int(), killed: z.int(), exact, newlyKilled: z.array(mutant), survived: z.array(mutant) })
      .nullable()
      .describe("Of its function. Null where they were not tried, or not all judged."),
  })
  .meta({ id: "RerunFacts" });
export type RerunFacts = z.infer<typeof rerunFactsSchema>;
