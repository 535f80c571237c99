// One engine for each way in which the baseline started a runner: a monorepo has several.
import { join, sep } from "node:path";
import type { EachPlan } from "../../collect/each/run-files.ts";
import type { Combined } from "../../model/combine.ts";
import { nodeEngine } from "../../runners/node/mutate/engine.ts";
import { distPath } from "../../system/package-files.ts";
import type { Plan } from "../plan/plan.ts";
import type { Unit } from "../plan/units.ts";
import { copyEngine } from "./copy-engine.ts";
import { type Engine, EngineError } from "./engine.ts";
import { hostedEngine } from "./hosted-engine.ts";
import { type Bench, compileAll, type Launch, type Workshop, workshopFor } from "./sandbox.ts";

const hosted = (title: string, entry: string, reruns: boolean) => (workshop: Workshop) =>
  hostedEngine(workshop, { title, script: distPath(`runners/${entry}`), reruns });

const ENGINES: Record<string, (workshop: Workshop) => Engine | Promise<Engine>> = {
  vitest: hosted("Vitest", "vitest/mutate/host.entry.js", true),
  node: nodeEngine,
  jest: hosted("Jest", "jest/mutate/host.entry.cjs", false),
};

export const MUTATING_RUNNERS = Object.keys(ENGINES);

export interface Means {
  launches: Launch[];
  /** Where the baseline came from `--each`. */
  each?: EachPlan;
  /** Absolute paths of our own output. */
  outputs: string[];
}

/** The one that ran the file, or else the nearest above it. */
function launchOf(root: string, { path }: Unit, launches: Launch[]): Launch | undefined {
  const above = launches.filter(({ cwd }) => join(root, path).startsWith(cwd + sep));
  const nearest = above.sort((a, b) => b.cwd.length - a.cwd.length)[0];
  return launches.find(({ files }) => files?.includes(path)) ?? nearest ?? launches[0];
}

/** Stands in where there is no engine, so that the other runners' test files are still used. */
function refusing(error: unknown): Engine {
  return {
    reruns: () => false,
    serial: false,
    groupOf: () => "",
    start: () => Promise.reject(error),
    close: async () => {},
  };
}

export async function openEngine(
  bench: Bench,
  facts: Combined,
  plan: Plan,
  units: Unit[],
  means: Means,
): Promise<Engine> {
  if (means.each) return copyEngine(bench, facts, plan, means.each, means.outputs);
  const setup = compileAll(bench, plan, new Set(units.flatMap(({ loaded }) => [...loaded])));
  const launches = new Map(units.map((unit) => [unit, launchOf(bench.root, unit, means.launches)]));
  const engines = new Map<Launch | undefined, Engine>();
  for (const launch of new Set(launches.values())) {
    const open = ENGINES[launch?.runner ?? ""];
    try {
      if (!launch || !open) {
        const nextStep = "Give --each the command that runs one test file.";
        throw new EngineError(`Mutants cannot be switched under ${launch?.runner ?? "this command"}. ${nextStep}`);
      }
      engines.set(launch, await open(workshopFor(bench, setup, launch)));
    } catch (error) {
      engines.set(launch, refusing(error));
    }
  }
  const engineOf = (unit: Unit): Engine => engines.get(launches.get(unit)) as Engine;
  return {
    reruns: (unit) => engineOf(unit).reruns(unit),
    serial: [...engines.values()].some(({ serial }) => serial),
    groupOf: (unit) => `${means.launches.indexOf(launches.get(unit) as Launch)} ${engineOf(unit).groupOf(unit)}`,
    start: (unit) => engineOf(unit).start(unit),
    close: async () => void (await Promise.all([...engines.values()].map((engine) => engine.close()))),
  };
}
