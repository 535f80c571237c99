import type { Collected, CollectRequest } from "../../collect/collect.ts";
import { CANDIDATE_SUITE, type CandidateTask, EXISTING_SUITE } from "../../model/candidate.ts";
import type { Config } from "../../model/config.ts";
import type { Evidence } from "../../model/evidence.ts";
import { union } from "../../model/union.ts";
import { RUNNERS } from "../../runners/index.ts";
import type { Limits } from "../../system/watchdog.ts";
import { placeFile } from "./place-file.ts";

/** A scratch copy of a project, in which tests that nobody trusts yet are run. */
export interface Bench {
  root: string;
  /** The tree in which the project's tools were installed. */
  home: string;
  config: Config;
  /** What is left of the time. */
  limits(): Limits;
  signal?: AbortSignal;
}

/** Makes each run, and is told how the work goes. */
interface Watcher {
  run(title: string, request: Partial<CollectRequest>): Promise<Collected>;
  say(line: string): void;
}

function allPassed({ parts }: Evidence): boolean {
  const tests = parts.flatMap((part) => part.tests);
  return tests.some(({ outcome }) => outcome === "passed") && tests.every(({ outcome }) => outcome !== "failed");
}

/** Puts the candidate in its place, runs it several times, and tries its function's mutants. `factsOfRerun` reads the result. */
export async function runCandidate(
  bench: Bench,
  { path, content, runs, mutants }: CandidateTask,
  watcher: Watcher,
): Promise<Evidence> {
  const { root, home, config, limits, signal } = bench;
  const replaced = placeFile(root, path, content);
  const all: Evidence[] = [];
  let first: Collected | undefined;
  for (let attempt = 1; attempt <= runs; attempt++) {
    const collected = await watcher.run(`Run ${attempt} of ${runs}`, {
      only: [path],
      suite: CANDIDATE_SUITE,
      attempt,
    });
    first ??= collected;
    all.push(collected.evidence);
    if (collected.stop) return union(all);
  }
  // A test that fails by itself fails on every mutant too, and that shows nothing.
  if (!mutants || !first || !all.every(allPassed)) return union(all);

  const { findKills } = await import("../../mutate/kills.ts");
  const target = mutants.of;
  async function tryMutants(testFiles: string[], { evidence: baseline, launches }: Collected) {
    const found = await findKills({
      runners: RUNNERS,
      root,
      home,
      config,
      target,
      testFiles,
      baseline,
      launches,
      signal,
      ...limits(),
    });
    watcher.say(`  ${found.killed.length} of ${found.mutants.length} killed`);
    return found;
  }
  watcher.say(`Mutants of ${target.name}`);
  const ours = await tryMutants([path], first);
  all[0] = ours.evidence;
  if (ours.stop || ours.killed.length === 0 || mutants.existing.length === 0) return union(all);

  placeFile(root, path, replaced);
  const testFiles = mutants.existing;
  const before = await watcher.run("The tests that were there before", { only: testFiles, suite: EXISTING_SUITE });
  if (before.stop) return union(all);
  const theirs = await tryMutants(testFiles, before);
  return union([...all, theirs.evidence]);
}
