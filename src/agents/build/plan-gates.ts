// What goes back to the director. Each function gives its objections.
import { ruleFor } from "../../analyse/rules.ts";
import { readCommit } from "../../guard/change/commit-tree.ts";
import { LOCK_FILE } from "../../guard/lock/lock-file.ts";
import type { Assertion, Test } from "../../guard/softening/read-tests.ts";
import { testsIn } from "../../guard/softening/softening.ts";
import { CONFIG_FILE } from "../../model/config.ts";
import type { Analysis } from "../../model/report.ts";
import { isTestPath } from "../../source/kinds.ts";
import type { Change } from "../engine/workspace/snapshots.ts";
import { whyFailsAnyway } from "../fails-anyway.ts";
import type { AcceptanceTest, Job, Plan, Step } from "./job.ts";
import { idsIn, type Requirement } from "./requirements.ts";
import { isFake } from "./step-gates.ts";

export const DESIGN_FILE = "proofline-design.md";

/** From lines such as "STEP: Add the prices (R1, R2)". */
export function parseSteps(design: string, requirements: readonly Requirement[]): Step[] {
  return [...design.matchAll(/^[-*#\d. ]*STEP[ \d]*:\**(.+)\((.*)\)[*. \r]*$/gm)].map(([, title = "", ids = ""]) => ({
    title: title.trim(),
    requirements: idsIn(ids, requirements),
  }));
}

/** From lines such as "KEEP: R3, R4". */
export function parseKept(design: string, requirements: readonly Requirement[]): string[] {
  return [...design.matchAll(/^[-*#\d. ]*KEEP\**:(.+)$/gm)].flatMap(([, ids = ""]) => idsIn(ids, requirements));
}

/** It would take the results of the other steps' tests with it, until the last step is built. */
function panics({ path, status, text = "" }: Change): boolean {
  return path.endsWith(".go") && (status === "added" ? /\bpanic\(/ : /\bpanic\(.*not built/).test(text);
}

export function objectToDesign({ requirements, config }: Job, design: string, stubs: Change[]): string[] {
  if (design.trim() === "") return [`There is no ${DESIGN_FILE}, or it is empty.`];
  const steps = parseSteps(design, requirements);
  const named = steps.flatMap((step) => step.requirements);
  const kept = parseKept(design, requirements);
  const isGuarded = (path: string): boolean =>
    path === LOCK_FILE || path === CONFIG_FILE || isTestPath(path, config.conventions);
  return [
    ...(steps.length === 0 && kept.length > 0 ? ["There is no STEP line, so nothing would be built."] : []),
    ...steps.filter((step) => step.requirements.length === 0).map(({ title }) => `"${title}" names no requirement.`),
    ...requirements.flatMap(({ id }) => {
      const count = named.filter((each) => each === id).length;
      if (kept.includes(id)) return count === 0 ? [] : `${id} is in a KEEP line, and so must be in no STEP line.`;
      return count === 1 ? [] : `${id} is in ${count} STEP lines, and must be in exactly one.`;
    }),
    ...stubs.filter(({ path }) => isGuarded(path)).map(({ path }) => `Leave ${path} as it was.`),
    ...stubs.filter(panics).map(({ path }) => `${path}: a panic ends all tests of its package. Return zero values.`),
  ];
}

export function objectToFiles({ config }: Job, design: string, changes: Change[]): string[] {
  if (changes.length === 0) return ["No test was written."];
  return changes.flatMap(({ path, status, kind, text }) => {
    const isNewText = status === "added" && kind !== "link" && text !== undefined;
    if (!isNewText || path.startsWith("../") || !isTestPath(path, config.conventions))
      return `${path}: only new text files among the tests may be written. This change was undone.`;
    const given = text
      .split("\n")
      .find((line) => /\b(assert|expect)\b.*\(.{8}/.test(line) && design.includes(line.trim()));
    return given ? `${path}: builders read the design, which holds this line. Check another case: ${given.trim()}` : [];
  });
}

/** Even a stub that does nothing may keep a test from its assertions, so in JavaScript we also read them. */
function objectToText({ file, name, assertions }: Test): string[] {
  if (assertions.length === 0) return [`${file}: "${name}" asserts nothing.`];
  const isFixed = ({ subject, expected = subject, guards, caught }: Assertion): boolean =>
    subject.kind === "value" && expected.kind === "value" && guards.length === 0 && !caught;
  return assertions.every(isFixed) ? [`${file}: "${name}" compares only literals.`] : [];
}

export interface Tried {
  objections: string[];
  tests: AcceptanceTest[];
  red: string[];
}

/** `files` are the new files of `commit`, and `analysis` is our run of it. */
export async function objectToRun(
  job: Job,
  { files, kept = [] }: Pick<Plan, "files" | "kept">,
  commit: string,
  analysis: Analysis,
): Promise<Tried> {
  const { report, facts } = analysis;
  const paths = Object.keys(files);
  const tree = readCommit(job.run.root, commit);
  const objections = [
    ...(facts.verification?.stop ? ["The tests hung, and were stopped."] : []),
    ...(facts.verification?.missing ?? []),
    ...(facts.verification?.breaches ?? []).map(({ file, how }) => `${file} is locked, and ${how}.`),
    ...facts.faults
      .filter(({ file }) => paths.includes(file))
      .map(({ file, message }) => `${file} must load, so that each test fails by itself: ${message}`),
    ...paths.flatMap((path) => testsIn(path, tree) ?? []).flatMap(objectToText),
  ];
  const tests: AcceptanceTest[] = [];
  for (const [at, test] of report.tests.entries()) {
    const { file, name, repeat, line, outcome, code = "" } = test;
    const seen = facts.tests[at];
    if (!paths.includes(file) || !seen || seen.subtest) continue;
    const [requirement] = idsIn(name, job.requirements);
    const object = (fault: string): number => objections.push(`${file}: "${name}" ${fault}.`);
    if (requirement) tests.push({ requirement, file, name, repeat, line });
    else object("has no requirement's id in its name");
    const isKept = requirement !== undefined && kept.includes(requirement);
    if (outcome !== "passed" && outcome !== "failed") object("did not run to its end");
    else if (!isKept && outcome === "passed") object("passes before any code exists");
    else if (isKept && outcome === "failed") object(`fails, though the design says that ${requirement} holds already`);
    else if (isKept && isFake(test)) object(`proves nothing. ${ruleFor(code)?.seen} (${code})`);
    const why = outcome === "failed" && (await whyFailsAnyway(analysis, seen, files[file] ?? ""));
    if (why) object(why);
  }
  if (tests.length + objections.length === 0)
    objections.push("The runner found no test in the new files.", ...report.reasons);
  const red = report.tests.filter(({ file, outcome }) => outcome === "failed" && !paths.includes(file));
  return { objections, tests, red: [...new Set(red.map(({ file }) => file))] };
}
