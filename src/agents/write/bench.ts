// Our own copy of the project. No agent works in it, and all that we measure is measured there.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { type Collected, type CollectRequest, collect } from "../../collect/collect.ts";
import { methodOf } from "../../collect/method.ts";
import { placeFile } from "../../guard/candidate/place-file.ts";
import type { Bench as CandidateBench } from "../../guard/candidate/run-candidate.ts";
import { replaceFiles } from "../../guard/checkout/working-files.ts";
import { readHidden } from "../../guard/lock/hidden.ts";
import type { Config } from "../../model/config.ts";
import type { Evidence } from "../../model/evidence.ts";
import { mutate } from "../../mutate/mutate.ts";
import { scopeOfFunctions } from "../../mutate/plan/scope.ts";
import { RUNNERS } from "../../runners/index.ts";
import { listFiles } from "../../source/find.ts";
import { describeStop, type Limits } from "../../system/watchdog.ts";
import type { Run } from "../engine/run.ts";
import { RunStopped } from "../engine/stopped.ts";
import { isLeftByTools } from "../engine/workspace/copy-tree.ts";
import type { Workspace } from "../engine/workspace/workspace.ts";
import type { Named } from "./targets.ts";
import type { Offer } from "./text-gates.ts";

export interface Bench extends CandidateBench {
  signal: AbortSignal;
  /** Undoes all that `work` does to the files. */
  borrow<Result>(work: () => Promise<Result>): Promise<Result>;
}

export function benchIn(workspace: Workspace, run: Run, config: Config, limits: () => Limits): Bench {
  return {
    root: workspace.root,
    home: run.root,
    config,
    limits,
    signal: run.signal,
    borrow(work) {
      const { undo } = workspace.visit();
      return work().finally(undo);
    },
  };
}

/** With a `cap` of the request's own, a stop is the caller's to judge. Any other ends the run. */
export async function runTests(bench: Bench, request: Partial<CollectRequest> = {}): Promise<Collected> {
  const { root, home, config, signal } = bench;
  const limits = bench.limits();
  const cap = request.cap === undefined ? limits.cap : Math.min(request.cap, limits.cap ?? request.cap);
  const collected = await collect({ runners: RUNNERS, root, home, config, ...limits, ...request, cap });
  const { stop } = collected;
  signal.throwIfAborted();
  if (stop && (stop === "signal" || request.cap === undefined || (stop === "cap" && cap !== request.cap)))
    throw new RunStopped(`the tests were stopped: ${describeStop(stop, limits)}`, stop);
  return collected;
}

export async function addMutants(bench: Bench, run: Collected, functions: Named[]): Promise<Evidence> {
  const { root, config, signal } = bench;
  if (functions.length === 0) return run.evidence;
  const method = methodOf({}, config);
  const each = method.kind === "each" ? method : undefined;
  const limits = bench.limits();
  const options = { root, config, signal, each, launches: run.launches, scope: scopeOfFunctions(functions) };
  const { evidence, stop } = await mutate(run.evidence, { ...options, ...limits });
  if (stop) throw new RunStopped(`the mutants were stopped: ${describeStop(stop, limits)}`, stop);
  return evidence;
}

/** Hidden tests are on the bench only here, where nothing that a test prints goes back to an agent. */
export function withWholeSuite<Result>(bench: Bench, offers: Offer[], work: () => Promise<Result>): Promise<Result> {
  return bench.borrow(() => {
    const isHidden = readHidden(bench.home)?.isHidden;
    if (isHidden) replaceFiles(bench.home, listFiles(bench.home).filter(isHidden), bench.root);
    for (const { path, text } of offers) placeFile(bench.root, path, text);
    return work();
  });
}

/** Gives a function that lists the files written since. One that was put back as it was counts too. */
export function watchWrites(root: string): () => string[] {
  function readStamps(): Map<string, string> {
    const paths = listFiles(root).filter((path) => !isLeftByTools(path));
    return new Map(
      paths.map((path) => {
        const stats = lstatSync(join(root, path), { throwIfNoEntry: false, bigint: true });
        return [path, `${stats?.size} ${stats?.ctimeNs}`];
      }),
    );
  }
  const before = readStamps();
  return () => {
    const now = readStamps();
    return [...new Set([...before.keys(), ...now.keys()])].filter((path) => before.get(path) !== now.get(path));
  };
}
