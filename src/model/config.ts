import { z } from "zod";
import { DEFAULT_RULES } from "./default-rules.ts";
import { UsageError } from "./errors.ts";
import { parseJson } from "./json.ts";
import { judgeSchema } from "./judge-config.ts";
import { nearest } from "./nearest.ts";
import { FINDING_CODES, RUNNER_NAMES } from "./words.ts";

export const CONFIG_FILE = "proofline.config.json";

const percent = z.number().min(0).max(100);
/** A lock that a line of config could turn off, or a gate that it could open, would be none. */
const configurableCode = z.enum(FINDING_CODES).exclude(["lock-broken", "new-skip", "new-waiver"]);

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
  findings: z
    .partialRecord(configurableCode, z.enum(["block", "warn", "off"]))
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
  command: z.string().optional().describe("A JavaScript test command to measure through c8, as with --command."),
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
  judges: z
    .record(z.string().regex(/^[\w-]+$/), judgeSchema)
    .optional()
    .describe("Reviews that `judge` can run, by name."),
});
export type Config = z.infer<typeof configSchema>;

export function rulesOf({ conventions, findings, thresholds }: Config): Rules {
  return { conventions, findings, thresholds };
}

function keysAt(path: PropertyKey[]): string[] {
  if (path[0] === "findings") return configurableCode.options;
  if (path[0] === "judges") return Object.keys(judgeSchema.shape);
  const field = path.length === 0 ? configSchema : configSchema.shape[path[0] as "sources"].unwrap();
  return Object.keys(field.shape).filter((key) => key !== "$schema");
}

function explain(issue: z.core.$ZodIssue): string {
  const unknown = (path: PropertyKey[], key: string): string => {
    const keys = keysAt(path);
    const meant = nearest(key, keys);
    const hint = meant ? `Did you mean "${meant}"?` : `The keys here are ${keys.join(", ")}.`;
    return `${JSON.stringify([...path, key].join("."))} is not a setting. ${hint}`;
  };
  if (issue.code === "unrecognized_keys") return issue.keys.map((key) => unknown(issue.path, key)).join("\n  ");
  if (issue.code === "invalid_key" && issue.path[0] === "findings")
    return unknown(issue.path.slice(0, -1), String(issue.path.at(-1)));
  const where = issue.path.join(".");
  if (issue.code === "invalid_key") return `${JSON.stringify(where)}: a name holds letters, digits, - and _ only.`;
  if (where === "thresholds") return 'thresholds: say which total each applies to, as in { "project": 80 }.';
  return `${where || "the whole file"}: ${issue.message}.`;
}

export function parseConfig(text: string, fileName: string = CONFIG_FILE): Config {
  const parsed = configSchema.safeParse(
    parseJson(text, fileName, "Write one JSON object, with no comments and no trailing commas."),
  );
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 10).map(explain).join("\n  ");
  throw new UsageError(`${fileName} is not a valid config:\n  ${faults}\nThe settings are in docs/config.md.`);
}
