// Runs every suite of a project with its own runner, and joins their facts into those of one run.
import { extname } from "node:path";
import type { Filter } from "../../model/evidence.ts";
import { listSome, plural } from "../../model/phrases.ts";
import { readCommands } from "../../source/commands.ts";
import { hasScript, isSourcePath, isUnmeasurable } from "../../source/kinds.ts";
import { changedFiles } from "../../system/git.ts";
import { capLeft } from "../ending.ts";
import type { CollectRequest, Gathered } from "../request.ts";
import { notesOnTrace } from "../trace-notes.ts";
import { collectWithRunners } from "../with-runners.ts";
import { joinFacts } from "./join-facts.ts";
import { planSuites, type SuitesPlan } from "./plan-suites.ts";
import { isInSuiteFolder, isSuiteFile, type PlannedLanguageSuite, runSuite, withSource } from "./run-suite.ts";

const SHEBANG = /^#!.*\b(node|python)/;

type Step = (request: CollectRequest) => Promise<Gathered>;

function notesOnCommands({ root, config }: CollectRequest, all: string[], counted: Set<string>): string[] {
  const inBin = all.filter((path) => /(^|\/)bin\/[^/]+$/.test(path) && !counted.has(path));
  const paths = [...readCommands(root, config, inBin, SHEBANG).keys()];
  const why = "a script with no extension counts only where a test starts it with Node";
  return paths.length > 0 ? [`Not measured, as ${why}: ${listSome(paths)}.`] : [];
}

function notesOnUncounted({ config }: CollectRequest, all: string[], counted: Set<string>, hasJavaScript: boolean) {
  const isUncounted = (path: string): boolean =>
    isUnmeasurable(path, config) || (!hasJavaScript && hasScript(path) && isSourcePath(path, config));
  const paths = all.filter((path) => !counted.has(path) && isUncounted(path));
  if (paths.length === 0) return [];
  const kinds = [...new Set(paths.map((path) => extname(path)))].sort().join(", ");
  const count = plural(paths.length, "source file");
  return [`Not in the totals, as this run cannot measure their kind (${kinds}): ${count}, ${listSome(paths)}.`];
}

/** A change can break the build of code that no test reaches. */
function mustBuild({ root, home = root, changed }: CollectRequest, suite: PlannedLanguageSuite): boolean {
  if (!suite.runner.buildsUntested || changed === undefined) return false;
  // Another module of the project may be one that it imports.
  return changedFiles(home, changed).some((path) => suite.runner.language.extensions.includes(extname(path)));
}

/** A suite that the request leaves no test in is not started. Its source still counts. */
function stepsOf(plan: SuitesPlan, { args = [] }: CollectRequest, work: string): { first: Step[]; rest: Step[] } {
  const { all, javaScript, others, argumentsTo } = plan;
  const first: Step[] = [];
  const rest: Step[] = [];
  const isJavaScriptFirst = argumentsTo === "javascript";
  if (
    javaScript &&
    (javaScript.suites.length > 0 || others.length + plan.idle.length === 0 || javaScript.records.length > 0)
  )
    (isJavaScriptFirst ? first : rest).push((request) => {
      const own = others.length > 0 ? request.only?.filter(hasScript) : request.only;
      const given = isJavaScriptFirst ? args : [];
      const isPassedOver = others.length > 0 && own?.length === 0;
      return collectWithRunners({ ...request, args: given, only: own }, all, javaScript, work, isPassedOver);
    });
  const isInNoLanguage = (path: string): boolean => !hasScript(path) && !others.some((each) => isSuiteFile(each, path));
  for (const suite of others) {
    const mayRun = (path: string): boolean =>
      isSuiteFile(suite, path) ||
      (suite.runner.collectsAnyFile === true && isInSuiteFolder(suite, path) && isInNoLanguage(path));
    const step: Step = async (request) =>
      request.only?.some(mayRun) === false && !mustBuild(request, suite)
        ? { ...(await withSource(request, all, suite)), tools: [], filter: null, stop: null, launches: [] }
        : runSuite(request, all, suite, work);
    (suite.given.length > 0 ? first : rest).push(step);
  }
  return { first, rest };
}

export async function collectSuites(request: CollectRequest, work: string): Promise<Gathered> {
  const began = performance.now();
  const plan = await planSuites(request);
  const { first, rest } = stepsOf(plan, request, work);
  const results: Gathered[] = [];
  let filter: Filter | null = null;
  for (const step of [...first, ...rest]) {
    const isFilteredOut: boolean = filter !== null && rest.includes(step);
    const nothing = isFilteredOut || results.some(({ stop }) => stop) ? { only: [], changed: undefined } : {};
    const result = await step({ ...request, ...nothing, cap: capLeft(request.cap, began) });
    results.push(result);
    // What a suite that never started would have run is not known.
    filter = isFilteredOut ? { args: (filter as Filter).args } : (filter ?? result.filter);
  }
  const idle = await Promise.all(plan.idle.map((suite) => withSource(request, plan.all, suite)));
  const facts = joinFacts([...results, ...idle].map((each) => each.facts));
  const counted = new Set(facts.files.map(({ path }) => path));
  const hasJavaScript = first.length + rest.length > plan.others.length;
  facts.faults.push(...plan.faults);
  const unclaimed = plan.javaScript?.unclaimed;
  if (unclaimed)
    facts.notes.push(
      `No runner was found for tests such as ${unclaimed}, so they were not run. List theirs under "suites" in the config.`,
    );
  if (request.trace !== undefined) facts.notes.push(...notesOnTrace(request.trace, facts));
  facts.notes.push(
    ...notesOnUncounted(request, plan.all, counted, hasJavaScript),
    ...notesOnCommands(request, plan.all, counted),
  );
  return {
    facts,
    sources: Object.assign({}, ...[...results, ...idle].map(({ sources }) => sources)),
    tools: [...new Set(results.flatMap(({ tools }) => tools))].sort(),
    filter,
    stop: results.find(({ stop }) => stop)?.stop ?? null,
    launches: results.flatMap(({ launches }) => launches),
    leftSuites: plan.left.length > 0 ? plan.left : undefined,
  };
}
