import { expect, test } from "vitest";
import type { DryRun } from "../../../../../src/mutate/execute/dry-run.ts";
import { tryMutant } from "../../../../../src/mutate/execute/try-mutant.ts";
import type { TrialResult } from "../../../../../src/mutate/execute/worker/protocol.ts";
import type { TrialOptions, WorkerSlot } from "../../../../../src/mutate/execute/worker-slot.ts";

interface World {
  /** Trials so far, in all and in this process. */
  trials: number;
  inProcess: number;
  mutated: boolean;
  tests: string[];
}
type Behaviour = (world: World) => string[] | Partial<TrialResult>;

/** A file with tests a, b and c, of which a and b reach the mutant. The behaviour gives those that fail. */
async function tried(behaviour: Behaviour, { usedBefore = 0 } = {}) {
  const tests = ["a", "b", "c"].map((key) => ({ key, reliable: true }));
  const dryRun = {
    testFile: { path: "t.ts", tests, names: { all: [], changing: [] } },
    ordered: false,
    alone: false,
    pollutions: 0,
    noisy: false,
  } as unknown as DryRun;
  const orders: TrialOptions[] = [];
  let inProcess = usedBefore;
  const slot: WorkerSlot = {
    reruns: () => false,
    isUsed: () => inProcess > 0,
    async closeWorker() {
      inProcess = 0;
    },
    async run(_, options) {
      const keys = options.tests ?? [];
      const failed = behaviour({
        trials: orders.length,
        inProcess: inProcess++,
        mutated: options.mutant !== null,
        tests: keys,
      });
      orders.push(options);
      if (!Array.isArray(failed)) return { tests: [], steps: 0, ...failed };
      return { steps: 0, tests: keys.map((key) => ({ key, outcome: failed.includes(key) ? "failed" : "passed" })) };
    },
  };
  const result = await tryMutant(slot, dryRun, 7, { tests: ["a", "b"], differs: true, shared: false, lingers: false });
  return { result, orders, unreliable: tests.filter(({ reliable }) => !reliable).map(({ key }) => key) };
}

test("a survivor takes one trial, of only the tests that reach it", async () => {
  const { result, orders } = await tried(() => []);
  expect(result).toEqual({ status: "passed" });
  expect(orders).toMatchObject([{ mutant: 7, tests: ["a", "b"], bail: true }]);
});

test("a kill is a failure, a pass with no mutant, and the failure again", async () => {
  const { result, orders } = await tried(({ mutated }) => (mutated ? ["b"] : []));
  expect(result).toEqual({ status: "killed", by: ["b"] });
  expect(orders.map(({ mutant }) => mutant)).toEqual([7, null, 7]);
});

test("state that an earlier mutant left in the process kills nothing, and accuses no test", async () => {
  const { result, unreliable } = await tried(({ inProcess }) => (inProcess >= 10 ? ["a"] : []), { usedBefore: 10 });
  expect([result.status, unreliable]).toEqual(["passed", []]);
});

test("a failure that does not come again is no kill", async () => {
  expect((await tried(({ trials }) => (trials === 0 ? ["a"] : []))).result.status).toBe("passed");
});

test("a test that starts to fail with no mutant is named, and another may still kill", async () => {
  const { result, unreliable } = await tried(({ mutated }) => (mutated ? ["a", "b"] : ["a"]));
  expect([result, unreliable]).toEqual([{ status: "killed", by: ["b"] }, ["a"]]);
});

test("a test that fails whenever another is left out kills nothing by that", async () => {
  const { result, unreliable } = await tried(({ tests }) => (tests.includes("c") ? [] : ["a"]));
  expect([result.status, unreliable]).toEqual(["passed", []]);
});

test("a hang that does not come again was the machine's", async () => {
  expect((await tried(({ trials }) => (trials === 0 ? { lost: "hung" } : []))).result.status).toBe("passed");
  expect((await tried(({ mutated }) => (mutated ? { lost: "hung" } : []))).result.status).toBe("timeout");
});

test("a mutant has not survived a test that did not run with it", async () => {
  const { result } = await tried(({ mutated }) => (mutated ? { tests: [{ key: "a", outcome: "passed" }] } : []));
  expect(result).toEqual({ status: "error", cause: 'With it, the test "b" does not run.' });
});

test("a trial in which no test ran is an error, and one in which the file did not load a kill", async () => {
  expect((await tried(({ mutated }) => (mutated ? {} : []))).result.status).toBe("error");
  expect((await tried(({ mutated }) => (mutated ? { broken: "x" } : []))).result.status).toBe("killed");
});
