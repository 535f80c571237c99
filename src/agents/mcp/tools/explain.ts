import { z } from "zod";
import { readHidden } from "../../../guard/lock/hidden.ts";
import type { Report } from "../../../model/report.ts";
import { plain } from "../../../render/terminal-text.ts";
import type { Project } from "../project.ts";
import { readStaleness, staleSchema } from "../staleness.ts";
import { argumentsOf, defineTool } from "../tool.ts";

const output = z.object({ explanation: z.string(), stale: staleSchema });

function explainTest(project: Project, subject: string, name: string | undefined): z.infer<typeof output> {
  const { isHidden = (): boolean => false } = readHidden(project.root) ?? {};
  const { file } = project.splitPlace(subject);
  if (isHidden(file))
    return { explanation: `${plain(file)} is hidden, so its tests are not explained. Work from the requirements.` };
  // Hidden tests are left out, not renamed: that a search by name finds one would give the name away.
  const shown = (report: Report): Report => ({ ...report, tests: report.tests.filter((test) => !isHidden(test.file)) });
  const explanation = project.explainTest(subject, name, shown);
  const evidence = project.readEvidence();
  return { explanation, stale: evidence && readStaleness(project, evidence) };
}

export const explain = defineTool({
  name: "explain",
  title: "Explain a finding or a test",
  description:
    "What a finding's code or a topic means and what to do about it, or why a test of the last report is flagged, clear or excused. With no argument, it lists the codes and topics. It runs nothing.",
  runsTests: false,
  input: argumentsOf({
    subject: z
      .string()
      .max(1000)
      .optional()
      .describe("A finding's code such as tautology, a topic, or a test: FILE:LINE, FILE or a part of its name."),
    name: z.string().max(1000).optional().describe("A test's name or a part of it, where the subject is its file."),
  }),
  output,
  async answer({ subject, name }, { project, inTurn }) {
    const [first, second] = [subject, name].filter(Boolean);
    const general = second === undefined ? project.explainWord(first) : undefined;
    const result =
      general === undefined
        ? await inTurn(() => explainTest(project, first as string, second))
        : { explanation: general };
    return { result, lines: [result.stale, result.explanation] };
  },
});
