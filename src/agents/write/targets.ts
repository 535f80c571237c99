// The functions to write tests for, and what is known of each before the agent is asked.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { killRate } from "../../analyse/kill-rate.ts";
import { workAfter, workList } from "../../analyse/queries/next.ts";
import { refusePath } from "../../guard/candidate/admission.ts";
import type { Bench } from "../../guard/candidate/run-candidate.ts";
import { readHidden } from "../../guard/lock/hidden.ts";
import { protectionIn, readLock } from "../../guard/lock/lock-file.ts";
import { isAnonymous } from "../../model/anonymous.ts";
import { messageOf, UsageError } from "../../model/errors.ts";
import { distinct } from "../../model/lists.ts";
import type { Mutant } from "../../model/mutation.ts";
import { listSome } from "../../model/phrases.ts";
import type { Analysis, Report } from "../../model/report.ts";
import type { Work } from "../../model/work.ts";
import type { Measures } from "../../model/writing.ts";
import { parseMutable } from "../../mutate/plan/mutable-file.ts";
import type { Scope } from "../../mutate/plan/plan.ts";
import { type Conventions, familyOf, ownerOf, withoutExtension } from "../../ownership/owner-path.ts";
import { draftOwnerFile } from "../../runners/setup/draft-owner-file.ts";
import { readText } from "../../system/text.ts";

/** A function, by its source file and the contract's name. */
export interface Named {
  file: string;
  name: string;
}

export interface Target extends Named {
  /** Its owner file. */
  path: string;
  /** That file's text, where it exists. */
  original?: string;
  /** A text to start it with, where it does not. */
  draft?: string;
  /** What the project's own runner needs before it runs a new owner file. */
  setUp?: string[];
  /** The first and last lines of its skipped tests, such as `new` writes. The agent may replace those. */
  placeholders: [number, number][];
  /** Its mutants that no test of the project kills. */
  open: Mutant[];
  /** Why the agent is not asked. */
  obstacle?: string;
}

export async function listFunctions(root: string, sources: string[], scope: Scope): Promise<Named[]> {
  const named: Named[] = [];
  for (const file of sources.filter(scope.hasFile)) {
    const { functions } = await parseMutable(file, readText(join(root, file))).catch((error: unknown) => {
      throw new UsageError(`${file} cannot be parsed: ${messageOf(error)}. Correct it first.`);
    });
    for (const each of functions)
      if (scope.hasCode(file, each, each.line, each.endLine)) named.push({ file, name: each.name });
  }
  // Said now, as their mutants may take minutes.
  if (named.length > 0 && named.every(({ name }) => isAnonymous(name)))
    throw new UsageError(
      `${listSome(distinct(named.map(({ file }) => file)))}: no function has a name to call its owner file by. One inside another counts as part of that. Name the outer function.`,
    );
  return distinct(named);
}

/** Those items of `next` that a new test of a function would settle. */
export function topOfNext(analysis: Analysis, earlier: Work | undefined, limit: number): Named[] {
  // A run that found no test is incomplete, and yet all its functions are untested.
  const { report, facts } = analysis;
  const complete = report.complete || (report.tests.length === 0 && facts.faults.length === 0);
  const { items } = workList(workAfter({ ...analysis, report: { ...report, complete } }, earlier), {
    limit: Number.POSITIVE_INFINITY,
  });
  const named = items.flatMap(({ kind, file, name }) =>
    /^(untested|survivor)/.test(kind) && name !== null && !isAnonymous(name) ? { file, name } : [],
  );
  return distinct(named).slice(0, limit);
}

export function owns(path: string, { file, name }: Named, conventions: Conventions): boolean {
  const owner = ownerOf(path, conventions);
  return owner?.name === name && owner.target === withoutExtension(file) && familyOf(path) === familyOf(file);
}

export function mutantsOf({ mutants = [] }: Pick<Report, "mutants">, { file, name }: Named): Mutant[] {
  return mutants.filter((each) => each.file === file && each.function === name);
}

export function isKilled({ status }: Mutant): boolean {
  return status === "killed" || status === "timeout";
}

export function measuresOf(report: Report, named: Named): Measures {
  const functions = report.functions.filter(({ file, name }) => file === named.file && name === named.name);
  const sum = (key: "covered" | "total"): number => functions.reduce((all, { lines }) => all + lines[key], 0);
  return { lines: { covered: sum("covered"), total: sum("total") }, kills: killRate(mutantsOf(report, named)) };
}

export function whyProtected(root: string, path: string): string | undefined {
  const lock = readLock(root);
  const protection = readHidden(root)?.isHidden(path) ? "hidden" : lock && protectionIn(lock)(path);
  return protection && `${path} is ${protection} by proofline.lock.`;
}

function whyNoKill(report: Report, target: Target): string | undefined {
  const mutants = mutantsOf(report, target);
  if (report.tests.some(({ file, outcome }) => file === target.path && /failed|no-result/.test(outcome)))
    return `${target.path} does not pass as it is. Mend that first.`;
  if (!report.files.some(({ path }) => path === target.file)) return `No suite that ran measures ${target.file}.`;
  if (target.open.length > 0) return undefined;
  const unjudged = mutants.find(({ status }) => status === "error");
  if (unjudged && !mutants.some(isKilled)) return `Its mutants could not be tried. ${unjudged.cause ?? ""}`.trim();
  return mutants.length > 0
    ? "No mutant of it is left to kill, so a new test could show nothing."
    : "It has no mutant, so a new test could show nothing.";
}

/** The analysis is of the whole suite, with the function's mutants. */
export async function readTarget(
  { root, home, config }: Bench,
  named: Named,
  { report: before, facts }: Analysis,
): Promise<Target> {
  const { file, name } = named;
  const draft = await draftOwnerFile({ root, config, sourcePath: file, sourceText: readText(join(root, file)), name });
  const owners = before.functions.find((each) => each.file === file && each.name === name)?.owners ?? [];
  const path = owners.find((each) => owns(each, named, config.conventions)) ?? draft.path;
  const open = mutantsOf(before, named).filter(({ status }) => status === "survived" || status === "not-covered");
  const placeholders = facts.tests
    .filter((test) => test.file === path && test.outcome === "skipped")
    .map(({ line = 0, endLine = line }): [number, number] => [line, endLine]);
  const target = { file, name, path, placeholders, open };
  if (isAnonymous(name) || refusePath(path, config.conventions) || !owns(path, named, config.conventions))
    return { ...target, obstacle: "No owner file can be named after it. Give the function a plain name." };
  if (readHidden(home)?.isHidden(file)) return { ...target, obstacle: whyProtected(home, file) };
  const obstacle = whyProtected(home, path) ?? whyNoKill(before, target);
  const start = existsSync(join(root, path))
    ? { original: readText(join(root, path)) }
    : { draft: draft.text, setUp: draft.advice };
  return { ...target, ...start, obstacle };
}
