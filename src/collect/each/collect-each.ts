// `run --each`: any language. Each owner file is one test, its exit code the outcome, and its coverage what it executed.

import { existsSync } from "node:fs";
import picomatch from "picomatch";
import { UsageError } from "../../model/errors.ts";
import type { Facts, Fault } from "../../model/evidence.ts";
import type { TestEvidence } from "../../model/test-evidence.ts";
import { ownProject } from "../detect/own-project.ts";
import { lastLines, whyNoResult } from "../ending.ts";
import { filterBy } from "../filter.ts";
import { readLeft } from "../read-left.ts";
import type { CollectRequest, Gathered } from "../request.ts";
import { selectSpecs } from "../settings.ts";
import { LOADING, refuseAsCoverage } from "./coverage-file.ts";
import { type EachPlan, type FileRun, outcomeOf, runFiles } from "./run-files.ts";

const NOTE = "Each owner file ran as one test, so its cases and assertions are not known.";

function check(root: string, { each, coverage, jobs }: EachPlan): void {
  if (!/\{file\}|PROOFLINE_TEST_FILE/.test(each))
    throw new UsageError("--each needs {file} where the owner file's path goes, as in --each 'lua {lua-hook} {file}'.");
  if (jobs > 1 && !coverage.includes("{n}"))
    throw new UsageError(
      `With --jobs ${jobs}, every command would write ${coverage} at once. Put {n} in --coverage, and {coverage} in the command.`,
    );
  refuseAsCoverage(root, coverage);
}

/** Arguments are paths, parts of paths or globs. */
function filtered(files: string[], args: string[]): string[] {
  const flag = args.find((arg) => arg.startsWith("-"));
  if (flag) throw new UsageError(`With --each, arguments only choose owner files. Put ${flag} in the command itself.`);
  const filters = args.map((arg) => arg.replace(/^\.(\/|$)/, ""));
  const isMatch = picomatch(filters.filter(Boolean), { dot: true });
  return files.filter((file) => args.length === 0 || isMatch(file) || filters.some((each) => file.includes(each)));
}

function whatIsMissing(
  run: FileRun,
  unreadable: string | undefined,
  isMeasured: boolean,
  root: string,
): string | undefined {
  if (!run.ended) return undefined;
  const why = whyNoResult(run.ended);
  const output = lastLines(run.ended, root);
  const lastWords = output && ` Its last words:\n${output}`;
  if (why) return `Its command ${why}.${lastWords}`;
  if (!run.kept)
    return `Its command ended with exit code ${run.ended.code} and left no ${run.coverage}. Have it write that file, also when the test fails.${lastWords}`;
  return (
    unreadable ?? (isMeasured ? undefined : `${run.coverage} holds no line coverage. Give --coverage a file that does.`)
  );
}

/** Gives each file its outcome, and turns a fault of its coverage into a fault of its own. */
function addRuns(facts: Facts, runs: FileRun[], root: string): void {
  const faults: Fault[] = [];
  const whole = new Map(facts.tests.flatMap((test) => (test.grain === "file" ? [[test.file, test] as const] : [])));
  const measured = new Set(facts.tests.flatMap(({ file, touches }) => (touches ? file : [])));
  for (const run of runs) {
    const { file, kept, ended, milliseconds } = run;
    const outcome = outcomeOf(run);
    const blank = { touches: null, scopes: [], assertions: null, checks: [], contacts: null };
    const test: TestEvidence = whole.get(file) ?? { file, name: file, repeat: 0, grain: "file", outcome, ...blank };
    if (!whole.has(file)) facts.tests.push(test);
    Object.assign(test, { outcome }, milliseconds !== undefined && { milliseconds });
    if (ended && outcome === "failed") test.error = { message: lastLines(ended, root) || `Exit code ${ended.code}.` };

    const fault = kept && facts.faults.find((each) => each.file === kept || each.file === kept + LOADING);
    const unreadable = fault ? fault.message.replaceAll(kept, run.coverage) : undefined;
    const message = whatIsMissing(run, unreadable, measured.has(file), root);
    if (message) faults.push({ kind: "test-file", file, message });
  }
  facts.faults = [...facts.faults.filter(({ kind }) => kind !== "input"), ...faults];
  facts.tests.sort((a, b) => (a.file < b.file ? -1 : Number(a.file > b.file)));
}

export async function collectEach(request: CollectRequest, plan: EachPlan, work: string): Promise<Gathered> {
  const { root, args = [], shard, only } = request;
  check(root, plan);
  const { project, ownerFiles, apart } = ownProject(request);
  const asked = filtered(ownerFiles, args).map((file) => ({ file }));
  const files = selectSpecs(asked, { shard, only: only?.map((file) => ({ file })) }).map(({ file }) => file);
  request.announce?.(`Runner: ${plan.each} (once for each owner file)`);
  const { runs, stop } = await runFiles(request, plan, files, work);

  const tests = new Map(runs.flatMap(({ kept, file }) => (kept ? [[kept, file] as const] : [])));
  const loading = [...tests.keys()].map((kept) => kept + LOADING).filter((path) => existsSync(path));
  const { facts, sources, tools } = await readLeft(project, {
    inputs: [...tests.keys(), ...loading],
    testOf: (input) => tests.get(input as string),
    ownerFiles,
    selected: new Set(files),
    apart,
  });
  addRuns(facts, runs, root);
  facts.notes.push(NOTE);
  const filter = filterBy(args, {
    flags: [],
    selected: files,
    leftOut: ownerFiles.filter((file) => !files.includes(file)),
  });
  return { facts, sources, tools: ["each", ...tools], filter, stop, launches: [] };
}
