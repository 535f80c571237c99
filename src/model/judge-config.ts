import { z } from "zod";

const command = z.string().min(1);

/** One entry of `judges` in proofline.config.json. The flags of `judge` have the same names. */
export const judgeSchema = z.strictObject({
  rubric: z.string().min(1).describe("The file that says what to judge, written beforehand."),
  artifacts: z.array(z.string().min(1)).min(1).describe("Files, folders or globs: all that the reviewer is given."),
  reviewer: command.describe("The shell command that reviews. The prompt comes on its standard input."),
  fallback: z.array(command).default([]).describe("Reviewers to ask in turn when the one before gives no verdict."),
  mark: z.number().optional().describe("The least passing score. Without it, the reviewer's last line decides."),
  streak: z.int().min(1).max(100).default(1).describe("How many rounds running must pass."),
  repair: command.optional().describe("A shell command to run after a failed round. The review comes on its input."),
  repairs: z.int().min(0).max(100).default(3).describe("How often the repair may run before a person must look."),
  cap: z.number().positive().default(1800).describe("Seconds that one review or repair may take."),
  stall: z.number().positive().optional().describe("Seconds that one review or repair may stay silent."),
});
export type Judge = z.infer<typeof judgeSchema>;
