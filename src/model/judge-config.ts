import { z } from "zod";

const command = z.string().min(1);
const seconds = z.number().positive();
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Proofline starts the product, so it is on this machine. */
function isLocalAddress(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname } = new URL(text);
  return /^https?:$/.test(protocol) && LOOPBACK.test(hostname);
}

const judgeFields = z.strictObject({
  rubric: z.string().min(1).describe("The file that says what to judge, written beforehand."),
  artifacts: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe("Files, folders or globs: all that the reviewer is given."),
  reviewer: command.optional().describe("The shell command that reviews. The prompt comes on its standard input."),
  start: command.optional().describe("A shell command that runs the product, for the reviewer to use in a browser."),
  url: z
    .string()
    .refine(isLocalAddress, "Give an address on this machine, such as http://localhost:3000")
    .optional()
    .describe("Where the product then answers, on this machine."),
  acp: command.optional().describe("With `start`, a reviewer that speaks the Agent Client Protocol."),
  budget: seconds
    .optional()
    .describe("Seconds for which each reviewer has the browser. Default: 300, or half of `cap` if that is less."),
  ready: seconds.optional().describe("Seconds that the product may take to answer. Default: 60."),
  browser: command
    .optional()
    .describe("The path of Chromium or Chrome. Default: `PROOFLINE_CHROMIUM`, or the one installed."),
  fallback: z.array(command).default([]).describe("Reviewers to ask in turn when the one before gives no verdict."),
  mark: z.number().optional().describe("The least passing score. Without it, the reviewer's last line decides."),
  criteria: z
    .array(z.string().refine((name) => /^(?=.*[\p{L}\p{N}])[^:=\r\n]+$/u.test(name), 'Give a name with no ":" or "="'))
    .optional()
    .describe("What must each have a score. Default: those that the rubric lists."),
  streak: z.int().min(1).max(100).default(1).describe("How many rounds running must pass."),
  repair: command.optional().describe("A shell command to run after a failed round. The review comes on its input."),
  repairs: z.int().min(0).max(100).default(3).describe("How often the repair may run before a person must look."),
  cap: seconds.default(1800).describe("Seconds that one review or repair may take."),
  stall: seconds.optional().describe("Seconds that one review or repair may stay silent."),
});
export type Judge = z.infer<typeof judgeFields>;

/** The first key that does not fit the others, and why. */
function findMisfit(judge: Judge): [key: keyof Judge, message: string] | undefined {
  if (judge.start === undefined) {
    const needy = (["url", "acp", "budget", "ready", "browser"] as const).find((key) => judge[key] !== undefined);
    if (needy) return ["start", `Give the command that runs the product, as "${needy}" is set`];
    if (!judge.artifacts) return ["artifacts", 'Name the files to judge, or give "start" and "url"'];
  } else if (judge.url === undefined) return ["url", "Give the address at which the product answers"];
  if ((judge.reviewer === undefined) === (judge.acp === undefined))
    return ["reviewer", 'Give either "reviewer" or "acp"'];
  if (judge.criteria?.length && judge.mark === undefined)
    return ["mark", "Give the score that the criteria must reach"];
  if (budgetOf(judge) >= judge.cap)
    return ["budget", `Give less than the cap of ${judge.cap} s, to leave time to answer`];
  return undefined;
}

export function budgetOf({ budget, cap }: Judge): number {
  return budget ?? Math.min(300, cap / 2);
}

/** One entry of `judges` in proofline.config.json. The flags of `judge` have the same names. */
export const judgeSchema = judgeFields.superRefine((judge, context) => {
  const [key, message] = findMisfit(judge) ?? [];
  if (key) context.addIssue({ code: "custom", path: [key], message });
});
