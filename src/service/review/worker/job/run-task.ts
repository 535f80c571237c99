import { join } from "node:path";
import { type Collected, type CollectRequest, collect, type Progress } from "../../../../collect/collect.ts";
import { loadConfig } from "../../../../config/load.ts";
import { encodeEvidence } from "../../../../formats/evidence-file.ts";
import { withCleanCheckout } from "../../../../guard/checkout/clean-checkout.ts";
import { withoutHidden } from "../../../../guard/lock/without-hidden.ts";
import { CANDIDATE_SUITE, type CandidateTask, EXISTING_SUITE } from "../../../../model/candidate.ts";
import type { Config } from "../../../../model/config.ts";
import type { Evidence } from "../../../../model/evidence.ts";
import { union } from "../../../../model/union.ts";
import { OUTCOMES } from "../../../../model/words.ts";
import { RUNNERS } from "../../../../runners/index.ts";
import { describeStop } from "../../../../system/watchdog.ts";
import { POOL_SUITE } from "../../pool/protocol.ts";
import { installedTree, type Order } from "./order.ts";
import { hasInstalled } from "./other-languages.ts";
import { placeFile } from "./place-file.ts";

const STALL_SECONDS = 300;
const PROGRESS_EVERY = 2000;
const MOST_FAILURES_LOGGED = 20;

interface Bench {
  root: string;
  /** The tree in which the project's tools were installed. */
  home: string;
  config: Config;
  /** What is left of the job's time. */
  limits(): { cap: number; stall: number };
}

function tallyText(count: (outcome: (typeof OUTCOMES)[number]) => number): string {
  return (
    OUTCOMES.flatMap((outcome) => (count(outcome) ? `${count(outcome)} ${outcome}` : [])).join(", ") || "no results"
  );
}

/** One run, told in the job's log. */
async function run(
  { root, home, config, limits }: Bench,
  title: string,
  request: Partial<CollectRequest>,
): Promise<Collected> {
  console.log(title);
  let shownAt = performance.now();
  const progress = ({ files, tests }: Progress): void => {
    if (performance.now() - shownAt < PROGRESS_EVERY) return;
    shownAt = performance.now();
    const isStarting = OUTCOMES.every((outcome) => !tests[outcome]);
    console.log(
      `  ${files.ended} of ${files.all} files: ${isStarting ? "starting" : tallyText((outcome) => tests[outcome])}`,
    );
  };
  const collected = await collect({ runners: RUNNERS, root, home, config, progress, ...limits(), ...request });
  const { parts } = collected.evidence;
  const tests = parts.flatMap((part) => part.tests);
  const troubles = [
    ...parts.flatMap(({ faults }) => faults).map(({ file, message }) => `${file}: ${message}`),
    ...tests.flatMap(({ file, name, outcome, error }) =>
      outcome === "failed" ? `${file} > ${name}: ${error?.message}` : [],
    ),
  ];
  for (const trouble of troubles.slice(0, MOST_FAILURES_LOGGED)) console.log(`  ${trouble}`);
  if (collected.stop) console.log(`  Stopped: ${describeStop(collected.stop, { stall: STALL_SECONDS })}.`);
  console.log(`  ${tallyText((outcome) => tests.filter((test) => test.outcome === outcome).length)}`);
  return collected;
}

function allPassed({ parts }: Evidence): boolean {
  const tests = parts.flatMap((part) => part.tests);
  return tests.some(({ outcome }) => outcome === "passed") && tests.every(({ outcome }) => outcome !== "failed");
}

async function runCandidate(bench: Bench, { path, content, runs, mutants }: CandidateTask): Promise<Evidence> {
  const { root, home, config, limits } = bench;
  const replaced = placeFile(root, path, content);
  const all: Evidence[] = [];
  let first: Collected | undefined;
  for (let attempt = 1; attempt <= runs; attempt++) {
    const collected = await run(bench, `Run ${attempt} of ${runs}`, {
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

  const { findKills } = await import("../../../../mutate/kills.ts");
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
      ...limits(),
    });
    console.log(`  ${found.killed.length} of ${found.mutants.length} killed`);
    return found;
  }
  console.log(`Mutants of ${target.name}`);
  const ours = await tryMutants([path], first);
  all[0] = ours.evidence;
  if (ours.stop || ours.killed.length === 0 || mutants.existing.length === 0) return union(all);

  placeFile(root, path, replaced);
  const testFiles = mutants.existing;
  const before = await run(bench, "The tests that were there before", { only: testFiles, suite: EXISTING_SUITE });
  if (before.stop) return union(all);
  const theirs = await tryMutants(testFiles, before);
  return union([...all, theirs.evidence]);
}

/** Runs the job's tests in a fresh checkout, and gives the evidence. It draws no conclusion: the service does. */
export async function runTask({ sha, folder, capSeconds, task }: Order, cache: string): Promise<Uint8Array> {
  const installed = join(installedTree(cache), folder);
  const config = loadConfig(installed);
  const end = performance.now() + capSeconds * 1000;
  const limits: Bench["limits"] = () => ({
    cap: Math.max(0.1, (end - performance.now()) / 1000),
    stall: STALL_SECONDS,
  });
  // Else a project with no node_modules has its `setup` run again, in a step that may have no network.
  const options = { root: installed, commit: sha, config, installed: await hasInstalled(installed, config) };
  return withCleanCheckout({ ...options, ...limits() }, async ({ root, failure }) => {
    if (failure) throw new Error(failure.message);
    const bench = { root, home: installed, config, limits };
    if (task.kind === "candidate") return encodeEvidence(await runCandidate(bench, task));
    const title = task.shard ? `Shard ${task.shard.index} of ${task.shard.count}` : "The whole suite";
    const { evidence } = await run(bench, title, { suite: POOL_SUITE, shard: task.shard ?? undefined });
    // This is what gets published.
    return encodeEvidence(withoutHidden(evidence, root));
  });
}
