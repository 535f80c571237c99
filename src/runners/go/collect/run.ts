// One module's tests, from the arguments to the facts.
import { joinFacts } from "../../../collect/suites/join-facts.ts";
import type { GoRun, GoTest } from "../../../formats/readers/go-events.ts";
import { listSome } from "../../../model/phrases.ts";
import { go } from "../../../source/languages/go.ts";
import { loadParser } from "../../../source/tree-sitter.ts";
import type { SuiteJob, SuiteResult } from "../../runner.ts";
import { onlyTests, readArguments } from "../arguments.ts";
import { type ContactReader, contactReader } from "./contacts.ts";
import { filesAfter, outlineSources } from "./coverage.ts";
import { addPackage } from "./facts.ts";
import { listModule, NotListed } from "./packages.ts";
import { type Results, rebuild, rerunFailures, rerunWhole } from "./rerun.ts";
import { attempt, prepareSuite, type Suite } from "./suite.ts";

/** Each costs a start of `go test`. */
const MOST_RUN_ALONE = 10;

function progressOf({ job, targets }: Suite): (test: GoTest, run: GoRun) => void {
  const tests = { passed: 0, failed: 0, skipped: 0, "no-result": 0 };
  const filesIn = (some: typeof targets): number => some.reduce((sum, { selected }) => sum + selected.length, 0);
  return ({ outcome, titles }, { packages }) => {
    tests[outcome]++;
    if (titles.length > 1) return;
    const ended = targets.filter(
      ({ importPath }) => (packages.get(importPath)?.outcome ?? "no-result") !== "no-result",
    );
    job.progress({ ended: filesIn(ended), all: filesIn(targets) }, tests);
  };
}

/** Go takes packages and not files, so the files' tests are asked for by name. */
function flagsForSelection({ targets, args }: Suite): string[] {
  if (args.names.has("run") || targets.every(({ files, selected }) => selected.length === files.length)) return [];
  const names = targets.flatMap(({ selected }) => selected.flatMap(({ tests }) => tests.map(({ name }) => name)));
  return [`-run=${onlyTests(names)}`];
}

/** A parallel test shares in what the others ran meanwhile. One that names nothing of the product runs again alone. */
async function separateOverlaps(suite: Suite, results: Results, contacts: ContactReader): Promise<void> {
  let left = MOST_RUN_ALONE;
  for (const [target, { measured }] of results) {
    for (const [name, work] of measured.work.tests) {
      if (work.own.size > 0 || work.overlapped.size === 0 || measured.latest.get(name)?.outcome !== "passed") continue;
      const reach = await contacts.reach(target, name);
      if (reach.namesFunction || reach.looksOutside || reach.contacts.length > 0 || left-- <= 0) continue;
      const alone = (await attempt(suite, "measured", [target], { flags: [`-run=${onlyTests([name])}`] })).get(target);
      const again = alone?.work.tests.get(name);
      if (alone?.outcome === "passed" && again?.hasEnded && again.own.size === 0) work.overlapped.clear();
    }
  }
}

async function runSuite(suite: Suite): Promise<SuiteResult> {
  const { job, module, targets } = suite;
  const flags = flagsForSelection(suite);
  const [first, coverage] = await Promise.all([
    attempt(suite, "measured", targets, { flags, onTest: progressOf(suite) }),
    outlineSources(suite.instrumented.values(), job.sources),
  ]);
  const results: Results = new Map([...first].map(([target, measured]) => [target, { measured }]));
  await rebuild(suite, results, flags);
  if (!job.expectsFailures) {
    await rerunWhole(suite, results);
    await rerunFailures(suite, results, flags);
  }
  const contacts = contactReader(job.root, module.packages);
  await separateOverlaps(suite, results, contacts);

  const works = [...results.values()].map(({ measured }) => measured.work);
  const facts = { ...joinFacts([]), files: filesAfter(coverage, works) };
  const starters: string[] = [];
  for (const [target, result] of results)
    await addPackage({ suite, coverage, contacts, facts, starters }, target, result);
  if (starters.length > 0) {
    facts.notes.push(
      `A program that ${listSome(starters)} may start is not measured. Go code that runs only there shows as not executed, and its mutants as not covered.`,
    );
  }
  const unbuilt = job.isPartial ? [] : module.packages.flatMap(({ isNamed, unbuilt }) => (isNamed ? unbuilt : []));
  if (unbuilt.length > 0) {
    facts.notes.push(`Build constraints leave out ${listSome(unbuilt)}. For a tag of your own, add \`-- -tags NAME\`.`);
  }
  if (!module.canVet)
    facts.notes.push("Before Go 1.26, the tests run without the checks of `go vet`. Run that yourself.");
  return { facts, stop: suite.stop, env: { ...module.env, PWD: undefined } };
}

export async function runGo(job: SuiteJob): Promise<SuiteResult> {
  const args = readArguments(job.args);
  try {
    const [module] = await Promise.all([listModule(job, args), loadParser(go)]);
    return await runSuite(await prepareSuite(job, args, module));
  } catch (error) {
    if (!(error instanceof NotListed)) throw error;
    return {
      facts: { ...joinFacts([]), faults: [{ kind: "run", file: ".", message: error.message }] },
      stop: error.stop,
    };
  }
}
