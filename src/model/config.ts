import { z } from "zod";
import { FINDING_CODES, RUNNER_NAMES } from "./words.ts";

const percent = z.number().min(0).max(100);

/** The part of the config that decides a Report. Evidence carries it, so a machine with no checkout decides the same. */
export const rulesSchema = z.strictObject({
  conventions: z
    .strictObject({
      folder: z.string().min(1).default("ucases").describe("The name of the folder that holds owner files."),
      suffix: z.string().min(1).default("_unit").describe("What follows the function's name in an owner file's name."),
      fileLevel: z.boolean().default(true).describe("Whether cart.test.ts informs the states of cart.ts."),
    })
    .prefault({}),
  findings: z
    .partialRecord(z.enum(FINDING_CODES), z.enum(["block", "warn", "off"]))
    .default({})
    .describe("A level for a finding code, in place of its default."),
  thresholds: z
    .strictObject({
      project: percent.optional().describe("Least percent of all coverable lines."),
      executed: percent.optional().describe("Least percent of the lines in functions and files that ran."),
      patch: percent.optional().describe("Least percent of the changed lines, with --base."),
    })
    .default({}),
});
export type Rules = z.infer<typeof rulesSchema>;

/** proofline.config.json */
export const configSchema = rulesSchema.extend({
  $schema: z.string().optional(),
  sources: z
    .strictObject({
      include: z.array(z.string()).optional().describe("Globs that name the source, in place of the defaults."),
      exclude: z.array(z.string()).default([]).describe("Globs to leave out as well."),
    })
    .prefault({}),
  runner: z.enum(RUNNER_NAMES).optional().describe("The test runner, in place of detection."),
});
export type Config = z.infer<typeof configSchema>;

export function rulesOf({ conventions, findings, thresholds }: Config): Rules {
  return { conventions, findings, thresholds };
}
