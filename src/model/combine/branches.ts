// Tools number branches their own way, and V8's numbers differ from shard to shard, so a union by key would count one
// branch many times. A line has as many branches as the input that saw the most on it.
import type { BranchEvidence } from "../file-evidence.ts";
import { compareText, groupBy } from "../lists.ts";

type Arms = BranchEvidence[];

const keysOf = (arms: Arms): string => arms.map(({ key }) => key).join();
const takenIn = (arms: Arms): number => arms.filter(({ taken }) => taken).length;

/** How a key tells branches apart: by place (`column:arm`), by rank (`#`), by count alone (`~`) or by arc (`>`). */
const familyOf = (arms: Arms): string => /^[#~>]?/.exec(arms[0]?.key ?? "")?.[0] ?? "";

/** In order, and of one family of keys, so that a union with nothing else would leave it as it is. */
export function isSettled(list: Arms): boolean {
  const family = familyOf(list);
  return list.every((arm, at) => arm.line >= (list[at - 1]?.line ?? 0) && familyOf([arm]) === family);
}

/** A list that was folded from several formats holds each branch once for every family of keys. The fullest is kept. */
function armsByLine(list: Arms): Map<number, Arms> {
  const lines: Map<number, Arms> = groupBy(list, (branch) => branch.line);
  for (const [line, arms] of lines) {
    if (arms.length === 1) continue;
    const families = [...groupBy(arms, (arm) => familyOf([arm])).values()];
    families.sort((a, b) => takenIn(b) - takenIn(a) || b.length - a.length || compareText(familyOf(a), familyOf(b)));
    lines.set(line, families[0] as Arms);
  }
  return lines;
}

/** For each of `arms`, its position in `model`, or -1 where that cannot be told. */
function align(arms: Arms, model: Arms): number[] {
  const positions = new Map(model.map(({ key }, position) => [key, position]));
  if (arms.every(({ key }) => positions.has(key))) return arms.map(({ key }) => positions.get(key) as number);
  const alike = arms.length === model.length && familyOf(arms) === familyOf(model);
  return arms.map((_, position) => (alike ? position : -1));
}

export interface UnitedBranches {
  branches: BranchEvidence[];
  /** For each input list, where each of its branches went, or -1. */
  places: number[][];
}

/** The common case, shards of one run: every list that has branches has the same ones, all keyed by place. */
function uniteAlike(lists: readonly Arms[], model: Arms): UnitedBranches | undefined {
  const same = (arm: BranchEvidence, at: number): boolean => arm.key === model[at]?.key && arm.line === model[at].line;
  const alike = lists.every((list) => list.length === 0 || (list.length === model.length && list.every(same)));
  if (!alike || model.some((arm) => familyOf([arm]) !== "")) return undefined;
  const inPlace = model.map((_, at) => at);
  return {
    branches: model.map(({ line, key }, at) => ({ line, key, taken: lists.some((list) => list[at]?.taken) })),
    places: lists.map((list) => (list.length > 0 ? inPlace : [])),
  };
}

/** `models` are those of the lists that may say which branches exist. The rest only say which were taken. */
export function uniteBranches(lists: readonly Arms[], models: readonly Arms[]): UnitedBranches {
  const alike = uniteAlike(lists, models[0] ?? []);
  if (alike) return alike;

  const grouped = new Map(lists.map((list) => [list, armsByLine(list)]));
  const widest = new Map<number, Arms>();
  for (const list of models) {
    for (const [line, arms] of grouped.get(list) ?? []) {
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
    for (const [line, arms] of grouped.get(list) ?? []) {
      const united = lines.get(line);
      if (!united) continue;
      if (arms.length <= united.arms.length) united.least = Math.max(united.least, takenIn(arms));
      align(arms, united.arms).forEach((position, at) => {
        const from = arms[at] as BranchEvidence;
        const to = united.arms[position];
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
