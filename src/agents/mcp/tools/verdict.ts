// What `check`, `run` and `mutate` share: their common arguments, and the answer.
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { censorFor } from "../../../guard/lock/censor.ts";
import { readHidden } from "../../../guard/lock/hidden.ts";
import { changeSchema } from "../../../model/change.ts";
import { messageOf, UsageError } from "../../../model/errors.ts";
import { MUTANT_STATUSES, VERDICTS } from "../../../model/words.ts";
import { plain } from "../../../render/terminal-text.ts";
import { RUNNERS } from "../../../runners/index.ts";
import { isInside, relativePath } from "../../../system/paths.ts";
import { runCommand } from "../child.ts";
import { listLines, listShape, showing } from "../items.ts";
import { type Call, operand, type Reply } from "../tool.ts";

const MOST_ITEMS = 5;
const counts = z.record(z.string(), z.number());
const lineCount = z.object({ covered: z.number(), total: z.number() }).optional();

export const verdictSchema = z.object({
  verdict: z.enum(VERDICTS).describe("INCONCLUSIVE is no pass: results are missing."),
  reasons: z.array(z.string()),
  answers: changeSchema.shape.answers.optional().describe("The four questions about a change."),
  complete: z.boolean().describe("False where data is missing, or only some tests ran."),
  incomplete: z.string().optional().describe("Why it is not complete."),
  tests: counts.describe("Tests by outcome."),
  checked: counts.optional().describe("Passing tests by standing: flagged, clear, excused, not-checked."),
  project: lineCount.describe("Lines of all the code."),
  executed: lineCount.describe("Lines of the code that ran."),
  patch: counts.optional().describe("Changed lines: covered, missed, notRun."),
  mutants: counts.optional().describe(`Mutants by status: ${MUTANT_STATUSES.join(", ")}.`),
  ...listShape,
  notes: z.array(z.string()),
  report: z.string().describe("The path of report.json."),
});
type Summary = z.infer<typeof verdictSchema>;

export const commonShape = {
  runner: z
    .enum(RUNNERS.map(({ name }) => name))
    .optional()
    .describe("The test runner. Default: detected."),
  cap: z.number().positive().optional().describe("Stop after this many seconds, with INCONCLUSIVE."),
};

export const testFiles = z
  .array(operand)
  .max(200)
  .optional()
  .describe("Run only these test files or folders, as paths from the project's root. Default: all.");

/** Each value is joined to its flag, so none can pass for another flag. */
export function flagsFor(values: Record<string, string | number | boolean | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined || value === false ? [] : value === true ? `--${name}` : `--${name}=${value}`,
  );
}

/** Only paths that exist reach the runner. A filter by name would let a caller guess a hidden test's. */
export function resolveTestFiles(root: string, files: readonly string[] = []): string[] {
  const paths = files.map((typed) => {
    const path = resolve(root, typed);
    if (!existsSync(path) || !isInside(root, realpathSync.native(path)))
      throw new UsageError(`${plain(typed)} is no file or folder of ${root}. Give a test file's path from there.`);
    return `./${relativePath(root, realpathSync.native(path))}`;
  });
  return paths.length > 0 ? ["--", ...paths] : [];
}

function countsLine(label: string, all: Record<string, number> | undefined): string | undefined {
  const some = Object.entries(all ?? {}).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  return all && `${label}: ${some.join(", ") || "none"}.`;
}

function linesOf(summary: Summary): Reply<Summary>["lines"] {
  const { verdict, reasons, answers = [], incomplete, project, executed, items, more, notes } = summary;
  return [
    `VERDICT: ${verdict}`,
    ...reasons.map((reason) => `- ${reason}`),
    ...answers.map(({ question, answer }) => `${question} ${answer}`),
    countsLine("Tests", summary.tests),
    incomplete && `${incomplete}, so the report is not complete.`,
    project &&
      executed &&
      `Lines covered: ${project.covered} of ${project.total} in the project, ${executed.covered} of ${executed.total} in the code that ran.`,
    countsLine("Mutants", summary.mutants),
    ...listLines(items),
    more,
    ...notes.map((note) => `Note: ${note}`),
  ];
}

export function answerWithVerdict(args: string[], call: Call): Promise<Reply<Summary>> {
  const { project } = call;
  return call.inTurn(async () => {
    const before = readHidden(project.root);
    const printed = await runCommand(args, call).catch((error) => {
      throw before ? new Error(censorFor(before)(messageOf(error))) : error;
    });
    const summary = verdictSchema.parse(printed);
    const hidden = readHidden(project.root) ?? before;
    const shown = showing(hidden, hidden && project.readEvidence());
    const items = shown.items(summary).slice(0, MOST_ITEMS);
    const left = summary.total - items.length;
    const result = {
      ...summary,
      reasons: shown.sentences(summary.reasons),
      answers: summary.answers?.map((each) => ({ ...each, answer: shown.sentences([each.answer]).join("") })),
      incomplete: summary.incomplete && shown.sentences([summary.incomplete]).join(""),
      notes: shown.sentences(summary.notes),
      items,
      more: left > 0 ? `${left} more: call \`next\`, which runs nothing.` : undefined,
    };
    return { result, lines: linesOf(result) };
  });
}
