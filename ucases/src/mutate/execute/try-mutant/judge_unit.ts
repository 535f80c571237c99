import { expect, test } from "vitest";
import type { Survey } from "../../../../../src/mutate/execute/dry-run.ts";
import type { Outcome } from "../../../../../src/mutate/execute/engine.ts";
import { judge } from "../../../../../src/mutate/execute/try-mutant.ts";
import type { Lane, Order } from "../../../../../src/mutate/execute/worker-slot.ts";

interface World {
  /** Trials so far, in all and in this process. */
  trials: number;
  inProcess: number;
  mutated: boolean;
  tests: string[];
}
type Behaviour = (world: World) => string[] | Partial<Outcome>;

/** A file with tests a, b and c, of which a and b reach the mutant. The behaviour gives those that fail. */
async function judged(behaviour: Behaviour, { usedBefore = 0 } = {}) {
  const tests = ["a", "b", "c"].map((key) => ({ key, reliable: true }));
  const survey = {
    unit: { path: "t.ts", tests },
    ordered: false,
    alone: false,
    spoiled: 0,
    noisy: false,
  } as unknown as Survey;
  const orders: Order[] = [];
  let inProcess = usedBefore;
  const lane: Lane = {
    reruns: () => false,
    isUsed: () => inProcess > 0,
    async retire() {
      inProcess = 0;
    },
    async run(_, order) {
      const keys = order.tests ?? [];
      const failed = behaviour({
        trials: orders.length,
        inProcess: inProcess++,
        mutated: order.mutant !== null,
        tests: keys,
      });
      orders.push(order);
      if (!Array.isArray(failed)) return { tests: [], steps: 0, ...failed };
      return { steps: 0, tests: keys.map((key) => ({ key, outcome: failed.includes(key) ? "failed" : "passed" })) };
    },
  };
  const verdict = await judge(lane, survey, 7, { tests: ["a", "b"], differs: true, shared: false, lingers: false });
  return { verdict, orders, unreliable: tests.filter(({ reliable }) => !reliable).map(({ key }) => key) };
}

test("a survivor takes one trial, of only the tests that reach it", async () => {
  const { verdict, orders } = await judged(() => []);
  expect(verdict).toEqual({ status: "passed" });
  expect(orders).toMatchObject([{ mutant: 7, tests: ["a", "b"], bail: true }]);
});

test("a kill is a failure, a pass with no mutant, and the failure again", async () => {
  const { verdict, orders } = await judged(({ mutated }) => (mutated ? ["b"] : []));
  expect(verdict).toEqual({ status: "killed", by: ["b"] });
  expect(orders.map(({ mutant }) => mutant)).toEqual([7, null, 7]);
});

test("state that an earlier mutant left in the process kills nothing, and accuses no test", async () => {
  const { verdict, unreliable } = await judged(({ inProcess }) => (inProcess >= 10 ? ["a"] : []), { usedBefore: 10 });
  expect([verdict.status, unreliable]).toEqual(["passed", []]);
});

test("a failure that does not come again is no kill", async () => {
  expect((await judged(({ trials }) => (trials === 0 ? ["a"] : []))).verdict.status).toBe("passed");
});

test("a test that starts to fail with no mutant is named, and another may still kill", async () => {
  const { verdict, unreliable } = await judged(({ mutated }) => (mutated ? ["a", "b"] : ["a"]));
  expect([verdict, unreliable]).toEqual([{ status: "killed", by: ["b"] }, ["a"]]);
});

test("a test that fails whenever another is left out kills nothing by that", async () => {
  const { verdict, unreliable } = await judged(({ tests }) => (tests.includes("c") ? [] : ["a"]));
  expect([verdict.status, unreliable]).toEqual(["passed", []]);
});

test("a hang that does not come again was the machine's", async () => {
  expect((await judged(({ trials }) => (trials === 0 ? { lost: "hung" } : []))).verdict.status).toBe("passed");
  expect((await judged(({ mutated }) => (mutated ? { lost: "hung" } : []))).verdict.status).toBe("timeout");
});

test("a trial in which no test ran is an error, and one in which the file did not load a kill", async () => {
  expect((await judged(({ mutated }) => (mutated ? {} : []))).verdict.status).toBe("error");
  expect((await judged(({ mutated }) => (mutated ? { broken: "x" } : []))).verdict.status).toBe("killed");
});
