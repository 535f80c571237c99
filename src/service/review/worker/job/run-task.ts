import { join } from "node:path";
import { type Collected, type CollectRequest, collect, type Progress } from "../../../../collect/collect.ts";
import { loadConfig } from "../../../../config/load.ts";
import { encodeEvidence } from "../../../../formats/evidence-file.ts";
import { type Bench, runCandidate } from "../../../../guard/candidate/run-candidate.ts";
import { withCleanCheckout } from "../../../../guard/checkout/clean-checkout.ts";
import { readHidden } from "../../../../guard/lock/hidden.ts";
import { withoutHidden } from "../../../../guard/lock/without-hidden.ts";
import { OUTCOMES } from "../../../../model/words.ts";
import { RUNNERS } from "../../../../runners/index.ts";
import { describeStop } from "../../../../system/watchdog.ts";
import { POOL_SUITE } from "../../pool/protocol.ts";
import { installedTree, type Order } from "./order.ts";
import { hasInstalled } from "./other-languages.ts";

const STALL_SECONDS = 300;
const PROGRESS_EVERY = 2000;
const MOST_FAILURES_LOGGED = 20;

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
    const watcher = { run: run.bind(null, bench), say: console.log };
    if (task.kind === "candidate") return encodeEvidence(await runCandidate(bench, task, watcher));
    const title = task.shard ? `Shard ${task.shard.index} of ${task.shard.count}` : "The whole suite";
    const { evidence } = await run(bench, title, { suite: POOL_SUITE, shard: task.shard ?? undefined });
    // This is what gets published.
    return encodeEvidence(withoutHidden(evidence, readHidden(root, { skipsDamaged: true })));
  });
}
