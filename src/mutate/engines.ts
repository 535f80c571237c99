import type { Combined } from "../model/combine.ts";
import { distPath } from "../system/package-files.ts";
import { type Engine, EngineError } from "./engine.ts";
import { copyEngine } from "./engines/copy.ts";
import { hostedEngine } from "./engines/hosted.ts";
import { nodeEngine } from "./engines/node.ts";
import { type Bench, prepareWorkshop, type Workshop } from "./engines/workshop.ts";
import type { Plan } from "./plan.ts";
import type { Unit } from "./units.ts";

const ENGINES: Record<string, (workshop: Workshop) => Engine | Promise<Engine>> = {
  vitest: (workshop) =>
    hostedEngine(workshop, { title: "Vitest", script: distPath("mutate/worker/vitest-host.entry.js"), reruns: true }),
  jest: (workshop) =>
    hostedEngine(workshop, { title: "Jest", script: distPath("mutate/worker/jest-host.entry.cjs"), reruns: false }),
  node: nodeEngine,
};

export const MUTATING_RUNNERS = Object.keys(ENGINES);

export interface Means {
  /** Gives the shell line that runs one test file, where the baseline came from `--each`. */
  commandFor?(path: string): string;
  /** Absolute paths of our own output. */
  outputs: string[];
}

/** The engine for the runner that the baseline came from. */
export async function openEngine(
  bench: Bench,
  facts: Combined,
  plan: Plan,
  units: Unit[],
  means: Means,
): Promise<Engine> {
  if (means.commandFor) return copyEngine(bench, facts, plan, means.commandFor, means.outputs);
  const tools = facts.parts.flatMap((part) => part.tools);
  const open = ENGINES[tools.find((tool) => MUTATING_RUNNERS.includes(tool)) ?? ""];
  if (!open) throw new EngineError(`Mutants cannot be switched under ${tools.join(", ")}. Give --each its command.`);
  return open(prepareWorkshop(bench, plan, new Set(units.flatMap(({ loaded }) => [...loaded]))));
}
