import type { Facts } from "../model/evidence.ts";
import { type IntSet, unpack } from "../model/int-set.ts";
import type { Touch } from "../model/test-evidence.ts";

/** For each test, the functions that it entered, by itself or through work that ran for it, ascending. */
export function enteredByEach({ tests, scopes }: Facts, firstFunction: readonly number[], count: number): number[][] {
  // There is a touch for every test and file, so this loop allocates nothing but its results.
  const unpacked = new Map<IntSet, number[]>();
  const lastTest = new Int32Array(count).fill(-1);
  const found = new Uint32Array(count);
  let length = 0;

  function add(touches: readonly Touch[], test: number): void {
    for (const { file, functions } of touches) {
      const first = firstFunction[file] as number;
      const end = firstFunction[file + 1] ?? count;
      if (!unpacked.has(functions)) unpacked.set(functions, unpack(functions));
      for (const own of unpacked.get(functions) as number[]) {
        if (first + own >= end || lastTest[first + own] === test) continue;
        lastTest[first + own] = test;
        found[length++] = first + own;
      }
    }
  }

  return tests.map((test, index) => {
    if (test.outcome === "skipped") return [];
    length = 0;
    add(test.touches ?? [], index);
    for (const scope of test.scopes) add(scopes[scope]?.touches ?? [], index);
    const sorted = found.subarray(0, length).sort();
    const entered = new Array<number>(length);
    for (let at = 0; at < length; at++) entered[at] = sorted[at] as number;
    return entered;
  });
}
