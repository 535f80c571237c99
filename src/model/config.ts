import { z } from "zod";
import { agentSchema } from "./agent-config.ts";
import { DEFAULT_RULES } from "./default-rules.ts";
import { judgeSchema } from "./judge-config.ts";

export const CONFIG_FILE = "proofline.config.json";

const percent = z.number().min(0).max(100);
export const levelSchema = z.enum(["block", "warn", "off"]);

/** The part of the config that decides a Report. Evidence carries it, so a machine with no checkout decides the same. */
export const rulesSchema = z.strictObject({
  conventions: z
    .strictObject({
      folder: z
        .string()
        .regex(/^[^/\\.][^\\]*(?<!\/)$/, 'Give a folder\'s name, such as "ucases"')
        .default(DEFAULT_RULES.conventions.folder)
        .describe("The name of the folder that holds owner files."),
      suffix: z
        .string()
        .regex(/^[^/\\]+$/, 'Give the end of a file\'s name, such as "_unit"')
        .default(DEFAULT_RULES.conventions.suffix)
        .describe("What follows the function's name in an owner file's name."),
      fileLevel: z
        .boolean()
        .default(DEFAULT_RULES.conventions.fileLevel)
        .describe("Whether cart.test.ts informs the states of cart.ts."),
    })
    .prefault({}),
  findings: z.partialRecord(z.string(), levelSchema).default({}),
  thresholds: z
    .strictObject({
      project: percent.optional().describe("Least percent of all coverable lines."),
      executed: percent.optional().describe("Least percent of the lines in functions and files that ran."),
      patch: percent.optional().describe("Least percent of the changed lines, with --base."),
      mutation: percent.optional().describe("Least percent of the mutants killed, in mutate and check."),
    })
    .default({}),
});
export type Rules = z.infer<typeof rulesSchema>;

export const suiteSettingSchema = z.strictObject({
  runner: z.string().describe("The suite's runner."),
  folder: z
    .string()
    .optional()
    .describe("The suite's folder. Without it, every suite of that runner, or else the root."),
  args: z.array(z.string()).optional().describe("Arguments for the runner, in this suite alone."),
  skip: z.boolean().optional().describe("Leaves the suite out."),
});
export type SuiteSetting = z.infer<typeof suiteSettingSchema>;

/** proofline.config.json. `config/parse.ts` holds `findings` to the codes that exist. */
export const configSchema = rulesSchema.extend({
  $schema: z.string().optional(),
  sources: z
    .strictObject({
      include: z.array(z.string()).optional().describe("Globs that name the source, in place of the defaults."),
      exclude: z.array(z.string()).default([]).describe("Globs to leave out as well."),
    })
    .prefault({}),
  runner: z.string().optional().describe("The test runner, in place of detection."),
  suites: z
    .array(suiteSettingSchema)
    .optional()
    .describe("Suites that must run, found or not, and with `skip`, suites to leave out."),
  command: z.string().optional().describe("A JavaScript test command to measure by V8's counters, as with --command."),
  each: z.string().optional().describe("A command to run once for each owner file, as with --each."),
  coverage: z.string().optional().describe("The coverage file that the `each` command leaves."),
  jobs: z.int().min(1).optional().describe("How many `each` commands run at once."),
  setup: z
    .string()
    .optional()
    .describe(
      "The shell command that prepares a clean checkout for verify, in place of the lockfile's install command.",
    ),
  build: z.string().optional().describe("A shell command that verify runs in the clean checkout before the tests."),
  mutation: z
    .strictObject({
      arid: z.boolean().default(true).describe("Whether logging, metrics, tracing and waiting are left unmutated."),
      aridCalls: z
        .array(z.string().min(1))
        .default([])
        .describe("More calls to leave unmutated, by name, such as audit.* or *.reportProgress."),
    })
    .prefault({}),
  judges: z
    .record(z.string().regex(/^[\w-]+$/), judgeSchema)
    .optional()
    .describe("Reviews that `judge` can run, by name."),
  agents: z
    .record(z.string().regex(/^[\w-]+$/), agentSchema)
    .optional()
    .describe("The agents that `agent` drives, by role. The one named `default` takes any role that has none."),
  checklist: z
    .string()
    .min(1)
    .optional()
    .describe("The Markdown list that `agent assess change` screens a change against."),
  prompts: z
    .string()
    .optional()
    .describe("The folder of templates that replace Proofline's prompts. Default: .proofline/prompts."),
});
export type Config = z.infer<typeof configSchema>;

export function rulesOf({ conventions, findings, thresholds }: Config): Rules {
  return { conventions, findings, thresholds };
}
