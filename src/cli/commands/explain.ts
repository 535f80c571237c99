import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { analyse } from "../../analyse/analyse.ts";
import { findTests } from "../../analyse/queries/find-tests.ts";
import { UsageError } from "../../model/errors.ts";
import { nearest } from "../../model/nearest.ts";
import type { Report } from "../../model/report.ts";
import { plain } from "../../render/terminal-text.ts";
import { explanationOf, listOfSubjects, SUBJECTS } from "../explain/explain.ts";
import { explainTests } from "../explain/test.ts";
import { type RootFlags, rootOf, withRoot } from "../flags.ts";
import { readEvidence } from "../last-evidence.ts";
import { EVIDENCE_FILE, type OutFlags, outOf, withOut } from "../out-folder.ts";
import { projectPath } from "../project-path.ts";
import { readReport } from "../report-file.ts";

/** A report of the first release gives no standings, but its evidence does. */
function readLastReport(out: string): Report | undefined {
  const report = existsSync(join(out, "report.json")) ? readReport(out) : undefined;
  const evidence = join(out, EVIDENCE_FILE);
  return !report?.totals.checked && existsSync(evidence) ? analyse(readEvidence(evidence)).report : report;
}

export function explainFromReport(
  subject: string,
  name: string | undefined,
  flags: RootFlags & OutFlags,
  shown: (report: Report) => Report = (report) => report,
): string {
  const root = rootOf(flags);
  const out = outOf(root, flags);
  const last = readLastReport(out);
  const report = last && shown(last);
  // A column, as in a stack trace, is let go.
  const [, typed = subject, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(subject) ?? [];
  const file = projectPath(root, typed);
  const isFile = name !== undefined || report?.tests.some((test) => test.file === file);
  const wanted = isFile ? { file, line: line === undefined ? undefined : Number(line), name } : { name: subject };
  const tests = findTests(report?.tests ?? [], wanted);
  if (report && tests.length > 0) return explainTests(tests, report);

  const meant = nearest(subject, SUBJECTS);
  const asked = plain(`"${[subject, name ?? []].flat().join('" "')}"`);
  const where = report ? `and names no test in ${out}` : `and ${out} has no report to find a test in`;
  const next = meant
    ? `Did you mean ${meant}?`
    : "Give a test's FILE:LINE after `proofline run`, or one of the words that `proofline explain` lists.";
  throw new UsageError(`${asked} is no finding's code or topic, ${where}. ${next}`);
}

export function define(command: Command): void {
  withOut(withRoot(command))
    .argument("[subject]", "a finding's code, a topic, or a test: FILE:LINE, FILE or a part of its name")
    .argument("[name]", "a test's name or a part of it, where the subject is its file")
    .action((subject: string | undefined, name: string | undefined, flags: RootFlags & OutFlags) => {
      if (subject === undefined) console.log(listOfSubjects());
      else console.log((name === undefined && explanationOf(subject)) || explainFromReport(subject, name, flags));
    });
}
