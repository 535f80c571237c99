import { z } from "zod";
import { findingSchema } from "../../model/report.ts";
import { OUTCOMES } from "../../model/words.ts";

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
