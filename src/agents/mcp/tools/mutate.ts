import { z } from "zod";
import { readHidden } from "../../../guard/lock/hidden.ts";
import { UsageError } from "../../../model/errors.ts";
import { plain } from "../../../render/terminal-text.ts";
import { RUNNERS } from "../../../runners/index.ts";
import { argumentsOf, defineTool, operand } from "../tool.ts";
import { answerWithVerdict, commonShape, flagsFor, resolveTestFiles, testFiles, verdictSchema } from "./verdict.ts";

export const mutate = defineTool({
  name: "mutate",
  title: "Plant bugs",
  description:
    "Run the suite, then plant small bugs and see whether the tests notice. Each survivor comes with the test that would kill it. Source files are not edited. A whole project can take long, so give sources, base or sample.",
  runsTests: true,
  input: argumentsOf({
    sources: z
      .array(operand)
      .max(200)
      .default([])
      .describe("Files, folders, globs or FILE:FUNCTION to mutate. Default: all source."),
    base: operand.optional().describe("Mutate only the functions that changed since this commit."),
    sample: z.int().min(1).max(1e9).optional().describe("Test at most this many mutants."),
    files: testFiles,
    ...commonShape,
    runner: z
      .enum(RUNNERS.flatMap((runner) => ("mutate" in runner ? runner.name : [])))
      .optional()
      .describe("The test runner. Default: detected."),
  }),
  output: verdictSchema,
  answer({ sources, files, ...flags }, call) {
    const { root, locate } = call.project;
    const hidden = readHidden(root);
    // The refusal of a wrong function would list those that the file has.
    const secret = sources.find((source) => hidden?.isHidden(locate(source.replace(/:[^/\\]*$/, ""))));
    if (secret) throw new UsageError(`${plain(secret)} is hidden. Name product code to mutate.`);
    return answerWithVerdict(["mutate", ...flagsFor(flags), ...sources, ...resolveTestFiles(root, files)], call);
  },
});
