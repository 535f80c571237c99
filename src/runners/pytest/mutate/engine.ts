// Runs pytest's tests against mutants. A worker is up to two processes of pytest, which `trials.py` describes.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Combined } from "../../../model/combine.ts";
import { type Engine, EngineError, type Worker } from "../../../mutate/execute/engine.ts";
import type { Sandbox } from "../../../mutate/execute/sandbox.ts";
import { describeExit, startSocketWorker } from "../../../mutate/execute/socket-worker.ts";
import { socketFor, type TestResult, type Trial, type TrialResult } from "../../../mutate/execute/worker/protocol.ts";
import type { PlannedMutant } from "../../../mutate/plan/mutant.ts";
import type { Plan } from "../../../mutate/plan/plan.ts";
import type { TestFile } from "../../../mutate/plan/test-files.ts";
import { listFiles } from "../../../source/find.ts";
import { python } from "../../../source/languages/python.ts";
import { loadParser } from "../../../source/tree-sitter.ts";
import { watch } from "../../../system/watchdog.ts";
import { Project } from "../collect/project.ts";
import { commandFor, HOME_VARIABLE, layoutOf, XDIST_VARIABLE } from "../launch.ts";
import { type Answer, beforeTests, resultOf, secondsFor, testsIn, workFinder } from "./answer.ts";
import { pluginEdit } from "./edit.ts";
import { ReachFinder } from "./reach.ts";

type Mode = "cold" | "warm";

export async function pytestEngine(
  sandbox: Sandbox,
  { facts, plan }: { facts: Combined; plan: Plan },
): Promise<Engine> {
  const { root, cwd, args, env, signal } = sandbox;
  const sources = facts.files.map(({ path }) => path).filter((path) => path.endsWith(python.extension));
  const place = { root, cwd, home: env[HOME_VARIABLE] ?? root };
  const layout = layoutOf(place, { all: listFiles(root), sources, elsewhere: [] }, facts.rules.conventions);
  const project = new Project(layout, await loadParser(python));
  const finder = new ReachFinder(plan.mutants, (path) => project.source(path));
  const scratch = mkdtempSync(join(sandbox.folder, "pytest-"));
  /** For each test file whose tests pass in a warm process: whether that can serve a mutant. */
  const servesWarm = new Map<TestFile, (mutant: PlannedMutant) => boolean>();

  function startProcess(testFile: TestFile, mode: Mode): Promise<Worker> {
    const socket = socketFor(sandbox.setup, join(root, testFile.path), mode);
    const {
      command,
      args: words,
      env: added,
    } = commandFor(layout, { mode, scratch, socket, only: [testFile.path], baseline: testFile.names.all }, args, env);
    return startSocketWorker(sandbox, { ...testFile, project: mode }, () => {
      const ours = new AbortController();
      const options = {
        cwd,
        env: { ...process.env, ...added },
        grace: 0,
        signal: AbortSignal.any([signal, ours.signal]),
      };
      return { ended: watch(command, words, options).done.then(describeExit), stop: () => ours.abort() };
    });
  }

  function dryRunOf(answer: Answer): TrialResult {
    const served = new Set(answer.served);
    const workOf = workFinder(answer);
    const reachOf = (ids: number[]): TestResult["reach"] => finder.reachOf(workOf(ids), served);
    return { ...resultOf(answer), tests: testsIn(answer, reachOf), shared: reachOf(beforeTests(answer)) };
  }

  function isWarm(testFile: TestFile, mutant: PlannedMutant | undefined): boolean {
    return mutant ? servesWarm.get(testFile)?.(mutant) === true : servesWarm.has(testFile);
  }

  function workerFor(testFile: TestFile): Worker {
    const processes = new Map<Mode, Worker>();
    async function ask(mode: Mode, trial: Trial, milliseconds: number): Promise<Answer> {
      const worker = processes.get(mode) ?? (await startProcess(testFile, mode));
      processes.set(mode, worker);
      const mutant = plan.mutants[trial.mutant ?? -1];
      const edit = mutant && pluginEdit(mutant, plan.files.get(mutant.file)?.text ?? "");
      const seconds = secondsFor(trial.budget);
      const order = { ...trial, edit, seconds };
      const answer: Answer = await worker.run(order, milliseconds);
      if (answer.lost || answer.needsRestart) {
        processes.delete(mode);
        await worker.close();
      }
      return answer;
    }

    /** A fork has none of the threads that loading started, so a warm process has to show that it is fit. */
    async function tryWarm(trial: Trial, cold: Answer, milliseconds: number): Promise<void> {
      const outcomes = ({ tests }: TrialResult): string =>
        tests
          .map(({ key, outcome }) => outcome + key)
          .sort()
          .join();
      const warm = await ask("warm", { ...trial, dryRun: false }, milliseconds).catch((error: unknown) => {
        if (error instanceof EngineError) return {};
        throw error;
      });
      if (outcomes(resultOf(warm)) === outcomes(resultOf(cold)))
        servesWarm.set(testFile, finder.untouchedBy(workFinder(cold)(beforeTests(cold))));
    }

    return {
      async run(trial, milliseconds) {
        if (trial.dryRun) {
          const cold = await ask("cold", trial, milliseconds);
          if (!trial.reversed && !cold.lost && !cold.needsRestart) await tryWarm(trial, cold, milliseconds);
          return dryRunOf(cold);
        }
        const warm = isWarm(testFile, plan.mutants[trial.mutant ?? -1]) && (await ask("warm", trial, milliseconds));
        return resultOf(warm && !warm.needsCold ? warm : await ask("cold", trial, milliseconds), trial.tests);
      },
      close: async () => void (await Promise.all([...processes.values()].map((each) => each.close()))),
    };
  }

  return {
    reruns: () => false,
    // Without xdist, a project has never had two test files run at once, and they may share a database.
    serial: env[XDIST_VARIABLE] === undefined,
    groupOf: ({ path }) => path,
    start: async (testFile) => workerFor(testFile),
    close: async () => project.close(),
  };
}
