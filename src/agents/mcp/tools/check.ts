import { z } from "zod";
import { argumentsOf, defineTool, operand } from "../tool.ts";
import { answerWithVerdict, commonShape, flagsFor, verdictSchema } from "./verdict.ts";

export const check = defineTool({
  name: "check",
  title: "Check the change",
  description:
    "Judge the change in the working tree: do the affected tests pass, do the new tests need the change, what behaviour changed, and would a bug in the changed lines be noticed? Call it after editing, and before saying that the work is done. It needs no earlier run.",
  runsTests: true,
  input: argumentsOf({
    base: operand.optional().describe("The branch or commit that the change starts from. Default: the default branch."),
    fix: z.boolean().optional().describe("The change mends a bug, so a new or edited test must fail without it."),
    strict: z.boolean().optional().describe("Block on any new fake test, skip or waiver."),
    all: z.boolean().optional().describe("Run every test, and not only those that the change can affect."),
    mutants: z.boolean().default(true).describe("False leaves the changed lines unmutated, which is faster."),
    ...commonShape,
  }),
  output: verdictSchema,
  answer: ({ mutants, ...flags }, call) =>
    answerWithVerdict(["check", ...flagsFor({ ...flags, "no-mutants": !mutants })], call),
});
