// The report of `agent build`, as text and as a page.
import type { BuildReport } from "../model/build-report.ts";
import { plural } from "../model/phrases.ts";
import { cspHash, siteAsset } from "./assets.ts";
import { renderTemplate } from "./template.ts";
import { plain } from "./terminal-text.ts";

const WORDS = {
  passed: "passed",
  failed: "failed",
  fake: "proves nothing",
  accepted: "accepted by a person",
  "no-result": "no result",
  "no-test": "no test",
  "not-built": "not built yet",
};

function describeGate({ gate, answer, by }: BuildReport["gates"][number]): string {
  if (by === "unattended") return `Gate ${gate}: passed by --unattended, and no person looked`;
  return `Gate ${gate}: ${answer === "approve" ? "approved" : "sent back"} by a person`;
}

/** A hidden test is given by its place and not its name, as in all that a command prints. */
export function renderBuildText({ requirements, steps, gates, branch, warnings, reasons }: BuildReport): string {
  const ofRequirements = requirements.flatMap(({ id, text, result, isKept, tests }) => [
    `${id} ${WORDS[result]}${isKept ? " (kept, not new)" : ""}: ${plain(text, 90)}`,
    ...tests.map(({ file, line, result }) => `  ${file}${line ? `:${line}` : ""} ${WORDS[result]}`),
  ]);
  const ofSteps = steps.flatMap(
    ({ title, requirements, outcome, repairs, revisions, commit, isUnchanged, objections }, at) => {
      const counts = [plural(repairs, "repair"), revisions && plural(revisions, "revision"), commit?.slice(0, 10)];
      const facts = [WORDS[outcome], ...counts, isUnchanged && "no file changed"].filter(Boolean).join(", ");
      return [
        `Step ${at + 1} ${facts}: ${title} (${requirements.join(", ")})`,
        ...objections.map((each) => `  ${each}`),
      ];
    },
  );
  const isAccepted = gates.some(({ gate, answer }) => gate === "C" && answer === "approve");
  const next = isAccepted ? `To take them: git merge ${branch}` : "They have not passed gate C.";
  const place = branch ? [`The commits are on the branch ${branch}. ${next}`] : [];
  return [
    ofRequirements,
    ofSteps,
    gates.map(describeGate),
    place,
    warnings,
    reasons.flatMap((each) => each.split("\n")),
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => `${/^ */.exec(line)?.[0]}${plain(line.trim(), 2000)}\n`).join(""))
    .join("\n");
}

export function renderBuildPage(report: BuildReport): string {
  const style = siteAsset("build.css");
  const worded = <Row extends { result: keyof typeof WORDS }>(row: Row) => ({ ...row, word: WORDS[row.result] });
  return renderTemplate("build", {
    ...report,
    style,
    styleHash: cspHash(style),
    passed: report.requirements.filter(({ result }) => result === "passed").length,
    requirements: report.requirements.map((each) => ({ ...worded(each), tests: each.tests.map(worded) })),
    steps: report.steps.map((step, at) => ({
      ...worded({ ...step, result: step.outcome }),
      number: at + 1,
      requirements: step.requirements.join(", "),
      commit: step.commit?.slice(0, 10),
    })),
    gates: report.gates.map((gate) => ({ text: describeGate(gate), notes: gate.notes })),
  });
}
