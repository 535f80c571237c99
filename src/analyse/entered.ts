import type { Facts } from "../model/evidence.ts";
import { unpack } from "../model/int-set.ts";
import type { Touch } from "../model/test-evidence.ts";

/** For each test, the functions that it entered, by itself or through work that ran for it, ascending. */
export function enteredByEach({ tests, scopes }: Facts, firstFunction: readonly number[], count: number): number[][] {
  const functionsOf = (touches: readonly Touch[]): number[] => {
    const found: number[] = [];
    for (const { file, functions } of touches) {
      const first = firstFunction[file] as number;
      const end = firstFunction[file + 1] ?? count;
      for (const own of unpack(functions)) if (first + own < end) found.push(first + own);
    }
    return found;
  };
  const ofScope = scopes.map(({ touches }) => functionsOf(touches));
  const lastTest = new Int32Array(count).fill(-1);
  const buffer = new Uint32Array(count);
  return tests.map((test, index) => {
    if (test.outcome === "skipped") return [];
    let length = 0;
    for (const functions of [functionsOf(test.touches ?? []), ...test.scopes.map((scope) => ofScope[scope] ?? [])]) {
      for (const each of functions) {
        if (lastTest[each] !== index) buffer[length++] = each;
        lastTest[each] = index;
      }
    }
    const sorted = buffer.subarray(0, length).sort();
    const entered = new Array<number>(length);
    for (let at = 0; at < length; at++) entered[at] = sorted[at] as number;
    return entered;
  });
}
