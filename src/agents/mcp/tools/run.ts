import { argumentsOf, defineTool, operand } from "../tool.ts";
import { answerWithVerdict, commonShape, flagsFor, resolveTestFiles, testFiles, verdictSchema } from "./verdict.ts";

export const run = defineTool({
  name: "run",
  title: "Run the tests",
  description:
    "Run the test suite once. Gives the verdict, the failures, the tests that prove nothing, and the code that never ran.",
  runsTests: true,
  input: argumentsOf({
    files: testFiles,
    changed: operand.optional().describe("Run only the test files that the changes since this commit can affect."),
    ...commonShape,
  }),
  output: verdictSchema,
  answer: ({ files, ...flags }, call) =>
    answerWithVerdict(["run", ...flagsFor(flags), ...resolveTestFiles(call.project.root, files)], call),
});
