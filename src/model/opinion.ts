// What `judge` saves. A reviewer's word is an opinion: it is shown apart from the facts, and no Report depends on it.
import { z } from "zod";
import { natural } from "./primitives.ts";
import { VERDICTS } from "./words.ts";

export const roundSchema = z.object({
  /** Counts from 1. */
  round: z.int().min(1),
  /** ISO 8601. */
  at: z.string(),
  /** The one that answered, or the last that was asked. */
  reviewer: z.string(),
  /** It stood in for the first reviewer, which gave no verdict. */
  fallback: z.boolean(),
  verdict: z.enum(VERDICTS),
  /** How the verdict came about: "the lowest score, 6, is under the mark of 8". */
  reason: z.string(),
  scores: z.array(z.object({ name: z.string(), score: z.number() })),
  /** The reviewer's words, untrusted and shortened. */
  output: z.string(),
  /** All that the reviewer was given, besides the rubric. */
  artifacts: z.array(z.object({ path: z.string(), hash: z.string(), bytes: natural })),
  /** The repair command ran after this round. */
  repaired: z.boolean(),
});
export type Round = z.infer<typeof roundSchema>;

/** The latest session of one judge: `<out>/opinions/<name>.json`. */
export const opinionSchema = z.object({
  format: z.literal("proofline-opinion"),
  formatVersion: z.literal(1),
  name: z.string(),
  commit: z.string().optional(),
  /** `hash` covers the text, the mark and the streak, and is taken before the first round. */
  rubric: z.object({ text: z.string(), hash: z.string() }),
  /** The least passing score. Null where the reviewer's last line decides. */
  mark: z.number().nullable(),
  /** How many rounds running must pass. */
  streak: z.int().min(1),
  verdict: z.enum(VERDICTS),
  reason: z.string(),
  rounds: z.array(roundSchema),
});
export type Opinion = z.infer<typeof opinionSchema>;
