// A stub throws before a test has shown what it checks. So the tests run once more, with stubs that do nothing.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { analyse } from "../../analyse/analyse.ts";
import { ruleFor } from "../../analyse/rules.ts";
import { placeFile } from "../../guard/candidate/place-file.ts";
import { UsageError } from "../../model/errors.ts";
import { holderOf, isMutable, parseMutable } from "../../mutate/plan/mutable-file.ts";
import { applyEdit } from "../../mutate/plan/mutant.ts";
import { ParseError } from "../../source/javascript/parse.ts";
import { fileAt } from "../../system/git.ts";
import { readText } from "../../system/text.ts";
import type { Workspace } from "../engine/workspace/workspace.ts";
import { whyFailsAnyway } from "../fails-anyway.ts";
import { benchIn, runTests } from "../write/bench.ts";
import type { Job, Plan } from "./job.ts";
import { isFake } from "./step-gates.ts";

/** An honest test may loop until a stub says that it is done. */
const CAP_SECONDS = 60;

/** Each function that is not in `old` gets the mutant that empties its body. */
export async function emptyStubs(path: string, text: string, old = ""): Promise<string> {
  const file = await parseMutable(path, text);
  const edits = file.edits().filter((edit) => {
    const holder = edit.operator === "empty-body" && holderOf(file, edit);
    return holder && !old.includes(text.slice(holder.start, holder.end));
  });
  return edits
    .filter((edit) => !edits.some((outer) => outer !== edit && outer.start <= edit.start && edit.end <= outer.end))
    .sort((a, b) => b.start - a.start)
    .reduce((emptied, edit) => applyEdit(path, emptied, edit), text);
}

/** `stubs` are the paths that the design wrote since `base`. It leaves the workspace changed. */
export async function objectWithEmptyStubs(
  { run, config, limits, say }: Job,
  workspace: Workspace,
  { base, stubs, files }: Pick<Plan, "files"> & { base: string; stubs: string[] },
): Promise<string[]> {
  for (const path of stubs.filter(isMutable)) {
    // One that git ignores is in no commit.
    if (!existsSync(join(workspace.root, path))) continue;
    const text = readText(join(workspace.root, path));
    const emptied = await emptyStubs(path, text, fileAt(run.root, base, path)).catch((error) => {
      if (error instanceof ParseError) return text;
      throw error;
    });
    placeFile(workspace.root, path, emptied);
  }
  const request = { only: Object.keys(files), cap: CAP_SECONDS, expectsFailures: true };
  const collected = await runTests(benchIn(workspace, run, config, limits), request).catch((error) => {
    // The runner may need the set-up that only `verify` does. Fakes are then still found with the real code.
    if (!(error instanceof UsageError)) throw error;
    say(`The tests could not be run with empty stubs. ${error.message}`);
  });
  if (!collected) return [];
  const analysis = analyse(collected.evidence);
  const objections: string[] = [];
  for (const [at, test] of analysis.report.tests.entries()) {
    const { file, name, outcome, code = "" } = test;
    const seen = analysis.facts.tests[at];
    const text = files[file];
    if (!seen || seen.subtest || text === undefined) continue;
    const why = outcome === "failed" && (await whyFailsAnyway(analysis, seen, text));
    if (why) objections.push(`${file}: "${name}" ${why}.`);
    if (outcome === "passed" && isFake(test))
      objections.push(`${file}: "${name}" passes when the stubs do nothing. ${ruleFor(code)?.seen} (${code})`);
  }
  return objections;
}
