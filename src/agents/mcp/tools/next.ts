import { z } from "zod";
import { readHidden } from "../../../guard/lock/hidden.ts";
import { VERDICTS } from "../../../model/words.ts";
import { WORK_KINDS } from "../../../model/work.ts";
import { listLines, listShape, showing } from "../items.ts";
import { readStaleness, requireEvidence, staleSchema } from "../staleness.ts";
import { argumentsOf, defineTool, operand, pageOf, pageShape } from "../tool.ts";

export const next = defineTool({
  name: "next",
  title: "List what to do next",
  description:
    "The ranked work list from the last report: failures, fake tests, untested changes, surviving mutants and untested functions, each with its place and next step. It runs nothing.",
  runsTests: false,
  input: argumentsOf({
    kind: z.enum(WORK_KINDS).optional().describe("List only items of this kind."),
    file: operand.optional().describe("List only items in this file or folder."),
    ...pageShape(10),
  }),
  output: z.object({
    verdict: z.enum(VERDICTS).describe("That of the last run."),
    reasons: z.array(z.string()),
    stale: staleSchema,
    ...listShape,
  }),
  answer: ({ kind, file, ...paging }, { project, inTurn }) =>
    inTurn(() => {
      const evidence = requireEvidence(project);
      const work = project.readWork();
      const shown = showing(readHidden(project.root), evidence);
      const place = file === undefined ? "" : project.locate(file);
      const all = shown
        .items(work)
        .filter((item) => (!kind || item.kind === kind) && (!place || `${item.file}/`.startsWith(`${place}/`)));
      const { page: items, more } = pageOf(all, paging, "next");
      const { verdict } = work;
      const reasons = shown.sentences(work.reasons);
      const stale = readStaleness(project, evidence);
      return {
        result: { verdict, reasons, stale, items, total: all.length, more },
        lines: [
          stale,
          `The last verdict was ${verdict}.`,
          ...reasons.map((reason) => `- ${reason}`),
          ...listLines(items, paging.offset),
          all.length > 0 ? more : kind || place ? "No item matches." : "The report lists nothing to do.",
        ],
      };
    }),
});
