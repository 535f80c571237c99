// Go has no switch: each mutant is compiled into a test binary of its own, and the baseline says which tests reach it.
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Combined } from "../../../model/combine.ts";
import { type Engine, EngineError } from "../../../mutate/execute/engine.ts";
import type { Sandbox } from "../../../mutate/execute/sandbox.ts";
import type { Reach, TestResult, Trial, TrialResult } from "../../../mutate/execute/worker/protocol.ts";
import { nameOfKey } from "../../../mutate/execute/worker/test-keys.ts";
import { baselineReach } from "../../../mutate/plan/baseline-reach.ts";
import type { Plan } from "../../../mutate/plan/plan.ts";
import type { TestFile } from "../../../mutate/plan/test-files.ts";
import { watch } from "../../../system/watchdog.ts";
import { onlyTests, readArguments } from "../arguments.ts";
import { type Binary, binaryBuilder } from "./binaries.ts";

/** Under `-test.v=test2json`, this byte starts each line of the framework's own. */
const MARKER = "\x16";
/** The fewest steps that the probe reports. */
const FEWEST_STEPS = 2 ** 16;

/** By the test's key. */
function reachOf(facts: Combined, { mutants }: Plan, testFile: TestFile): Map<string, Reach> {
  const testsOnLineOf = baselineReach(facts, testFile);
  const reach = new Map(testFile.tests.map(({ key }): [string, Reach] => [key, []]));
  // A test may build a program from the code, and what that runs is not seen.
  const parents = testFile.tests.flatMap(({ key, evidence }) =>
    evidence.contacts?.includes("child-process") ? key : [],
  );
  for (const mutant of mutants.filter(({ file }) => testFile.loaded.has(file) && file.endsWith(".go"))) {
    const keys = testsOnLineOf({ ...mutant, line: mutant.statementLine ?? mutant.line });
    for (const key of new Set(keys.length > 0 ? [...keys, ...parents] : []))
      reach.get(key)?.push([mutant.number, 1, 1]);
  }
  return reach;
}

/** By name. A test that began and never ended took the process down, unless it was still waiting for its turn. */
function outcomesIn(output: string): Map<string, TestResult["outcome"] | "skipped"> {
  const outcomes = new Map<string, TestResult["outcome"] | "skipped">();
  for (const line of output.split(MARKER)) {
    const [, event, name] = /^(?:===|---) (RUN|PAUSE|CONT|PASS|SKIP|FAIL):? +([^\s/]+)\s/.exec(line) ?? [];
    if (name === undefined) continue;
    if (event === "PAUSE") outcomes.delete(name);
    else if (event === "SKIP") outcomes.set(name, "skipped");
    else outcomes.set(name, event === "PASS" ? "passed" : "failed");
  }
  return outcomes;
}

export async function goEngine(sandbox: Sandbox, baseline: { facts: Combined; plan: Plan }): Promise<Engine> {
  const { facts, plan } = baseline;
  const { buildFlags, binaryFlags, names } = readArguments(sandbox.args);
  if (names.has("exec")) throw new EngineError("Mutants cannot be tried under `go test -exec`. Leave that flag out.");
  const build = await binaryBuilder(sandbox, baseline, buildFlags);
  /** Their tests need those of the package's other files to run first. */
  const dependent = new Set<TestFile>();
  /** By folder. Go runs a package's test files in one process, so they may share a port or a file. */
  const turns = new Map<string, Promise<unknown>>();

  async function execute(
    { path: binary, flags }: Binary,
    testFile: TestFile,
    trial: Trial,
    cap: number,
  ): Promise<TrialResult> {
    const cwd = dirname(trial.file);
    const keys = trial.tests ?? testFile.tests.map(({ key }) => key);
    const own = mkdtempSync(join(dirname(binary), "run-"));
    const stepsFile = join(own, "steps");
    const budget = trial.budget ?? Number.MAX_SAFE_INTEGER;
    const env = {
      ...process.env,
      ...sandbox.env,
      ...(flags && { GOFLAGS: flags }),
      PWD: cwd,
      PROOFLINE_GO_STEPS: stepsFile,
      PROOFLINE_GO_BUDGET: `${budget}`,
    };
    const args = ["-test.v=test2json", "-test.paniconexit0", ...(trial.bail ? ["-test.failfast"] : [])];
    if (!dependent.has(testFile)) args.push(`-test.run=${onlyTests(keys.map(nameOfKey))}`);
    let output = "";
    function onOutput(chunk: Buffer, stream: string): void {
      // A mutant may print without end, so only the framework's lines are kept.
      const isWanted =
        stream === "stdout" && (chunk.includes(MARKER) || output.lastIndexOf(MARKER) > output.lastIndexOf("\n"));
      if (isWanted) output += chunk;
    }
    const options = { cwd, env, cap, grace: 0, signal: sandbox.signal, onOutput };
    const { code, stop, lastOutput } = await watch(binary, [...args, ...binaryFlags], options).done;
    const steps = existsSync(stepsFile) ? Number(readFileSync(stepsFile, "utf8")) : 0;
    rmSync(own, { recursive: true, force: true });

    const ended = [...outcomesIn(output)].flatMap(([name, outcome]) =>
      keys.filter((key) => nameOfKey(key) === name).map((key) => ({ key, outcome })),
    );
    const tests = ended.filter((test): test is TestResult => test.outcome !== "skipped");
    const result = { tests, steps: Math.max(2 * steps, FEWEST_STEPS), endless: steps > budget };
    if (stop) return { ...result, lost: "hung" };
    const isExplained =
      tests.some(({ outcome }) => outcome === "failed") && (trial.bail || ended.length === keys.length);
    return code === 0 || isExplained ? result : { ...result, broken: lastOutput.replaceAll(MARKER, "") };
  }

  async function run(testFile: TestFile, trial: Trial, cap: number): Promise<TrialResult> {
    const folder = dirname(trial.file);
    const mutant = plan.mutants[trial.mutant ?? -1];
    const binary = await build(folder, mutant);
    const { errors } = binary;
    if (errors !== undefined) {
      const cause = /\.go:\d+(?::\d+)?: (.*)/.exec(errors)?.[1] ?? errors.trim();
      return { tests: [], steps: 0, ...(mutant ? { invalid: `It does not compile: ${cause}` } : { broken: cause }) };
    }
    const turn = Promise.resolve(turns.get(folder)).then(() => execute(binary, testFile, trial, cap));
    turns.set(folder, turn);
    const result = await turn;
    if (!trial.dryRun) return result;
    const passed = result.tests.filter(({ outcome }) => outcome === "passed");
    if (!dependent.has(testFile) && passed.length < (trial.tests ?? testFile.tests).length) {
      dependent.add(testFile);
      return run(testFile, trial, cap);
    }
    const reach = reachOf(facts, plan, testFile);
    return { ...result, tests: result.tests.map((test) => ({ ...test, reach: reach.get(test.key) })) };
  }

  return {
    reruns: () => false,
    serial: false,
    groupOf: ({ path }) => path,
    start: async (testFile) => ({
      run: (trial, milliseconds) => run(testFile, trial, milliseconds / 1000),
      close: async () => {},
    }),
    close: async () => {},
  };
}
