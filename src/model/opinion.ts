// What `judge` saves. A reviewer's word is an opinion: it is shown apart from the facts, and no Report depends on it.
import { z } from "zod";
import { natural } from "./primitives.ts";
import { VERDICTS } from "./words.ts";

/** One call of a browser tool, as our server saw it. */
const actionSchema = z.object({
  tool: z.string(),
  /** Its arguments, as JSON. Empty where it has none. */
  input: z.string(),
  /** Since the browser was handed over. */
  seconds: z.number(),
  /** Why it was not done. */
  error: z.string().optional(),
  /** The file, from the report's folder. */
  screenshot: z.string().optional(),
});
export type Action = z.infer<typeof actionSchema>;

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
  /** `name` is the reviewer's word, and `criterion` the rubric's, where the score is for one. */
  scores: z.array(z.object({ name: z.string(), score: z.number(), criterion: z.string().optional() })),
  /** The reviewer's words, untrusted and shortened. */
  output: z.string(),
  /** All that the reviewer was given, besides the rubric. */
  artifacts: z.array(z.object({ path: z.string(), hash: z.string(), bytes: natural })),
  /** The repair command ran after this round. */
  repaired: z.boolean(),
  /** What a critic did with the product, and the other origins that the page was kept from. */
  browser: z.object({ actions: z.array(actionSchema), blocked: z.array(z.string()) }).optional(),
});
export type Round = z.infer<typeof roundSchema>;

/** The latest session of one judge: `<out>/opinions/<name>.json`. */
export const opinionSchema = z.object({
  format: z.literal("proofline-opinion"),
  formatVersion: z.literal(1),
  name: z.string(),
  commit: z.string().optional(),
  /** `hash` covers the text, the mark, the streak and any criteria of the config, and is taken before the first round. */
  rubric: z.object({ text: z.string(), hash: z.string() }),
  /** Each must have a score. */
  criteria: z.array(z.string()).optional(),
  /** Where critics used the product, and the seconds that each had. */
  product: z.object({ url: z.string(), budget: z.number() }).optional(),
  /** The least passing score. Null where the reviewer's last line decides. */
  mark: z.number().nullable(),
  /** How many rounds running must pass. */
  streak: z.int().min(1),
  verdict: z.enum(VERDICTS),
  reason: z.string(),
  rounds: z.array(roundSchema),
});
export type Opinion = z.infer<typeof opinionSchema>;
