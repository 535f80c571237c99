import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readHidden } from "../../../guard/lock/hidden.ts";
import { UsageError } from "../../../model/errors.ts";
import { HIDDEN_NAME } from "../../../model/phrases.ts";
import { OUTCOMES } from "../../../model/words.ts";
import { plain } from "../../../render/terminal-text.ts";
import { whoLines } from "../../../render/terminal-who.ts";
import { readText } from "../../../system/text.ts";
import { moreSchema, shortName } from "../items.ts";
import { readStaleness, requireEvidence, staleSchema } from "../staleness.ts";
import { argumentsOf, defineTool, operand, pageOf, pageShape } from "../tool.ts";

const testSchema = z.object({
  file: z.string(),
  line: z.number().optional(),
  name: z.string(),
  project: z.string().optional(),
  outcome: z.enum(OUTCOMES).nullable(),
  owner: z.boolean().describe("Its file is the one that owns this code."),
  via: z.string().describe("test, hook, describe, file, or widened where it only overlapped with the work."),
  earlier: z.literal(true).optional().describe("It is known only from a run before the last."),
});

export const who = defineTool({
  name: "who",
  title: "List the tests that ran some code",
  description: "The tests that really ran a line, a function or a file, by the last report. It runs nothing.",
  runsTests: false,
  input: argumentsOf({
    place: operand.describe("src/cart.ts:42, src/cart.ts:total or src/cart.ts"),
    ...pageShape(20),
  }),
  output: z.object({
    headline: z.string(),
    complete: z.boolean().describe("False where tests that did not run may run it too."),
    stale: staleSchema,
    tests: z.array(testSchema).describe("Owners first."),
    total: z.number(),
    more: moreSchema,
  }),
  answer: ({ place, ...paging }, { project, inTurn }) =>
    inTurn(() => {
      const evidence = requireEvidence(project);
      const hidden = readHidden(project.root);
      const { file, within } = project.splitPlace(place);
      if (hidden?.isHidden(file)) throw new UsageError(`${plain(file)} is hidden. Ask about product code.`);
      const answer = project.readWho(file, within);
      const path = join(project.root, file);
      // In a stale report, tests may have run a line that is gone.
      if (answer.tests.length === 0 && existsSync(path)) {
        const last = readText(path).replace(/\n$/, "").split("\n").length;
        if (Number(within) > last) throw new UsageError(`${plain(file)} ends at line ${last}.`);
      }
      const { page, more } = pageOf(answer.tests, paging, "who");
      const tests = page.map((test) => ({
        ...test,
        name: hidden?.isHidden(test.file) ? HIDDEN_NAME : shortName(test.name),
      }));
      const stale = readStaleness(project, evidence);
      const result = { ...answer, stale, tests, total: answer.tests.length, more };
      return { result, lines: [stale, ...whoLines(result), more] };
    }),
});
