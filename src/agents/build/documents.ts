// What a person reads at a gate.
import { extname } from "node:path";
import { renderBuildText } from "../../render/build.ts";
import type { Document } from "../engine/person.ts";
import { codeBlock, diffBlock } from "./ask.ts";
import type { Job, Plan } from "./job.ts";
import { reportOn } from "./report.ts";
import { readDiff } from "./step.ts";

export function describePlan({ run, page, requirements }: Job, plan: Plan, base: string): Document[] {
  const rows = requirements.map(({ id }) => {
    const step = plan.steps.findIndex((each) => each.requirements.includes(id)) + 1;
    const title = plan.steps[step - 1]?.title.replace(/[\\|`*_[\]<&~]/g, "\\$&");
    const place = plan.kept?.includes(id) ? "none: it holds already, and each step must keep it" : `${step}. ${title}`;
    return `| ${id} | ${place} | ${plan.tests.filter(({ requirement }) => requirement === id).length || "**none**"} |`;
  });
  const table = ["| requirement | step | tests |", "|---|---|---|", ...rows].join("\n");
  const red = `These tests of the project fail already, and step 1 must mend them:\n\n${codeBlock(plan.red.join("\n"))}`;
  const but = plan.tests.some(({ requirement }) => plan.kept?.includes(requirement))
    ? ", but for those of what holds already, which passed"
    : "";
  const facts = [
    table,
    `Proofline ran each acceptance test, and each failed${but}.`,
    ...(plan.red.length > 0 ? [red] : []),
  ];
  const stubs = readDiff(run.root, base, `${plan.commit}^`);
  return [
    { title: "Requirements", markdown: page },
    // Markdown would run the steps together.
    { title: "Design", markdown: plan.design.replace(/(?<=.\r?\n)(?=STEP[ \d]*:)/g, "\n") },
    { title: "Steps and tests", markdown: facts.join("\n\n") },
    ...(stubs ? [{ title: "Stubs", markdown: codeBlock(stubs, "diff") }] : []),
    ...Object.entries(plan.files).map(([path, text]) => ({
      title: path,
      onlyFor: "director",
      markdown: codeBlock(text, extname(path).replace(/\W/g, "")),
    })),
  ];
}

export function describeWork({ run, requirements, progress }: Job, plan: Plan, commit: string): Document[] {
  const reviews = progress.steps.flatMap(({ judged }, at) =>
    judged?.review ? { title: `The reviewer's opinion of step ${at + 1}`, markdown: judged.review } : [],
  );
  return [
    { title: "Results", markdown: codeBlock(renderBuildText({ ...reportOn(requirements, progress), reasons: [] })) },
    ...reviews,
    { title: "Diff", markdown: diffBlock(readDiff(run.root, plan.commit, commit)) },
  ];
}
