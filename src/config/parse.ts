import { z } from "zod";
import { codesThatAre } from "../analyse/rules.ts";
import { agentSchema } from "../model/agent-config.ts";
import { CONFIG_FILE, type Config, configSchema, levelSchema, suiteSettingSchema } from "../model/config.ts";
import { UsageError } from "../model/errors.ts";
import { parseJson } from "../model/json.ts";
import { judgeSchema } from "../model/judge-config.ts";
import { nearest } from "../model/nearest.ts";
import { RUNNERS } from "../runners/index.ts";

const CONFIGURABLE = codesThatAre("configurable");

/** What a user may write in the file. */
export const configFileSchema = configSchema.extend({
  runner: z
    .enum(RUNNERS.map(({ name }) => name))
    .optional()
    .describe(configSchema.shape.runner.description as string),
  suites: z
    .array(
      suiteSettingSchema.extend({ runner: z.enum(RUNNERS.map(({ name }) => name)).describe("The suite's runner.") }),
    )
    .optional()
    .describe(configSchema.shape.suites.description as string),
  findings: z
    .partialRecord(z.enum(CONFIGURABLE), levelSchema)
    .default({})
    .describe("A level for a finding code, in place of its default: block, warn or off."),
});

function keysAt(path: PropertyKey[]): string[] {
  if (path[0] === "findings") return CONFIGURABLE;
  if (path[0] === "suites") return Object.keys(suiteSettingSchema.shape);
  if (path[0] === "agents") return Object.keys(agentSchema.shape);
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
  const parsed = configFileSchema.safeParse(
    parseJson(text, fileName, "Write one JSON object, with no comments and no trailing commas."),
  );
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 10).map(explain).join("\n  ");
  throw new UsageError(
    `${fileName} is not a valid config:\n  ${faults}\n\`proofline explain config\` lists the settings.`,
  );
}
