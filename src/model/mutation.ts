import { z } from "zod";
import { intSet, lineNumber, natural } from "./primitives.ts";
import { MUTANT_STATUSES } from "./words.ts";

export const WEAKNESSES = ["fallback", "boundary", "state", "illegal-input", "enumeration", "other"] as const;
export type Weakness = (typeof WEAKNESSES)[number];

export const mutantSchema = z.object({
  id: z.string(),
  file: z.string(),
  line: lineNumber,
  column: natural,
  endLine: lineNumber,
  endColumn: natural,
  operator: z.string(),
  /** The function that holds it. Absent at a module's top level. */
  function: z.string().optional(),
  status: z.enum(MUTANT_STATUSES),
  /** Both are absent when the source is left out. */
  original: z.string().optional(),
  replacement: z.string().optional(),
  /** Indexes into `tests`: those that reach it, those that failed on it, and those that ran on it and passed. */
  reachedBy: intSet,
  killedBy: intSet,
  passedBy: intSet,
  /** What a survivor shows, and one line on the test that would kill it. */
  weakness: z.enum(WEAKNESSES),
  advice: z.string().optional(),
  /** The cause, for status `error`. */
  cause: z.string().optional(),
});
export type Mutant = z.infer<typeof mutantSchema>;

export const mutationSchema = z.object({
  mutants: z.array(mutantSchema),
  /** Indexes into `tests`: red or flaky without any mutant, so they kill nothing. */
  unreliable: intSet,
});
export type Mutation = z.infer<typeof mutationSchema>;
