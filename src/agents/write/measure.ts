// The whole suite on the bench, with the mutants of the targets: before the agent's work, and after it.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { type Collected, type CollectRequest, collect } from "../../collect/collect.ts";
import { methodOf } from "../../collect/method.ts";
import type { Bench } from "../../guard/candidate/run-candidate.ts";
import { BY_PRODUCT } from "../../guard/change/working-tree.ts";
import { mutate } from "../../mutate/mutate.ts";
import { scopeOfFunctions } from "../../mutate/plan/scope.ts";
import { RUNNERS } from "../../runners/index.ts";
import { listFiles } from "../../source/find.ts";
import type { Named } from "./targets.ts";

export function runTests(
  { root, home, config, limits }: Bench,
  request: Partial<CollectRequest> = {},
): Promise<Collected> {
  return collect({ runners: RUNNERS, root, home, config, ...limits(), ...request });
}

export async function addMutants(
  { root, config, limits }: Bench,
  run: Collected,
  functions: Named[],
): Promise<Collected> {
  if (run.stop || functions.length === 0) return run;
  const method = methodOf({}, config);
  const each = method.kind === "each" ? method : undefined;
  const scope = scopeOfFunctions(functions);
  const { evidence, stop } = await mutate(run.evidence, {
    root,
    config,
    launches: run.launches,
    each,
    scope,
    ...limits(),
  });
  return { ...run, evidence, stop };
}

/** Gives a function that lists the files written since. One that was put back as it was counts too. */
export function watchWrites(root: string): () => string[] {
  function readStamps(): Map<string, string> {
    const paths = listFiles(root).filter((path) => !BY_PRODUCT.test(path));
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
