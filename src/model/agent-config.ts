import { z } from "zod";

const seconds = z.number().positive();

const agentFields = z.strictObject({
  command: z
    .string()
    .regex(/\S/, "Give a shell command")
    .optional()
    .describe("A shell command that gets its prompt on standard input, as with --agent."),
  acp: z
    .string()
    .regex(/\S/, "Give a shell command")
    .optional()
    .describe("A shell command that speaks the Agent Client Protocol, as with --acp."),
  family: z.string().optional().describe("The family of the model behind it. It is recorded in the log."),
  allow: z
    .array(z.enum(["execute", "fetch", "other"]))
    .optional()
    .describe("The kinds of tool for which an ACP agent gets permission without a person being asked."),
  cap: seconds.optional().describe("Seconds for one task, after which that task has failed. Default: 1800."),
  stall: seconds.optional().describe("Seconds with no sign of life, after which the run stops. Default: 900."),
});

export const agentSchema = agentFields.refine(
  ({ command, acp }) => (command === undefined) !== (acp === undefined),
  'Give either "command" or "acp"',
);
export type Agent = z.infer<typeof agentSchema>;
