// Tools number branches their own way, and V8's numbers differ from shard to shard, so a union by key would count one
// branch many times. A line has as many branches as the input that saw the most on it.
import type { BranchEvidence } from "../file-evidence.ts";
import { compareText, groupBy } from "../lists.ts";

type Arms = BranchEvidence[];

const keysOf = (arms: Arms): string => arms.map(({ key }) => key).join();
const takenIn = (arms: Arms): number => arms.filter(({ taken }) => taken).length;

/** For each of `arms`, its position in `model`, or -1 where that cannot be told. */
function align(arms: Arms, model: Arms): number[] {
  const positions = new Map(model.map(({ key }, position) => [key, position]));
  if (arms.every(({ key }) => positions.has(key))) return arms.map(({ key }) => positions.get(key) as number);
  return arms.map((_, position) => (arms.length === model.length ? position : -1));
}

export interface UnitedBranches {
  branches: BranchEvidence[];
  /** For each input list, where each of its branches went, or -1. */
  places: number[][];
}

/** `models` are the lists that may say which branches exist. The rest only say which were taken. */
export function uniteBranches(lists: readonly Arms[], models: readonly Arms[]): UnitedBranches {
  const widest = new Map<number, Arms>();
  for (const list of models) {
    for (const [line, arms] of groupBy(list, (branch) => branch.line)) {
      const best = widest.get(line);
      if (!best || (best.length - arms.length || compareText(keysOf(arms), keysOf(best))) < 0) widest.set(line, arms);
    }
  }
  const branches: Arms = [];
  const lines = new Map<number, { start: number; arms: Arms; least: number }>();
  for (const [line, model] of [...widest].sort(([a], [b]) => a - b)) {
    const arms = model.map(({ key }) => ({ line, key, taken: false }));
    lines.set(line, { start: branches.length, arms, least: 0 });
    for (const arm of arms) branches.push(arm);
  }

  const places = lists.map((list) => {
    const placeOf = new Map<BranchEvidence, number>();
    for (const [line, arms] of groupBy(list, (branch) => branch.line)) {
      const united = lines.get(line);
      if (!united) continue;
      if (arms.length <= united.arms.length) united.least = Math.max(united.least, takenIn(arms));
      align(arms, united.arms).forEach((position, at) => {
        const [from, to] = [arms[at] as BranchEvidence, united.arms[position]];
        if (!to) return;
        to.taken ||= from.taken;
        placeOf.set(from, united.start + position);
      });
    }
    return list.map((branch) => placeOf.get(branch) ?? -1);
  });

  // Arms that could not be told apart were still taken, so the count never falls below one input's own.
  for (const { arms, least } of lines.values()) {
    const lacking = least - takenIn(arms);
    if (lacking > 0) for (const arm of arms.filter(({ taken }) => !taken).slice(0, lacking)) arm.taken = true;
  }
  return { branches, places };
}
