// Which mutants there are, and which of them this run judges.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../model/errors.ts";
import type { Facts, Fault } from "../../model/evidence.ts";
import { hashText } from "../../model/hash.ts";
import { compareText, countBelow, groupBy } from "../../model/lists.ts";
import type { Shard } from "../../model/primitives.ts";
import type { Candidate, FunctionSpan, Span } from "./candidate.ts";
import { holderOf, isMutable, type MutableFile, parseMutable } from "./mutable-file.ts";

/** What to mutate. */
export interface Scope {
  hasFile(path: string): boolean;
  /** `holder` is absent for top-level code, whose own lines are given. */
  hasCode(path: string, holder: FunctionSpan | undefined, line: number, endLine: number): boolean;
}

export interface Choice {
  scope?: Scope;
  /** Judge at most this many. */
  sample?: number;
  seed?: number;
  shard?: Shard;
}

export interface Plan {
  /** Every mutable source file, by path, in scope or not. */
  files: Map<string, MutableFile>;
  /** Every mutant in scope. A function has all of its own here, or none. */
  candidates: Candidate[];
  /** Those left by the sample and the shard. */
  chosen: Candidate[];
  /** Source files in scope whose language has no operators. */
  foreign: string[];
  faults: Fault[];
}

/** A seeded order that does not change when other items come or go. */
export function seededOrder<Item>(items: Item[], keyOf: (item: Item) => string, seed: number): Item[] {
  const ranked = items.map((item) => ({ item, rank: hashText(`${seed}:${keyOf(item)}`) }));
  return ranked.sort((a, b) => compareText(a.rank, b.rank)).map(({ item }) => item);
}

/** The operators take turns, so each has an equal quota, and what one cannot fill goes to the others. */
export function sampleOf(candidates: Candidate[], size: number, seed: number): Candidate[] {
  const shuffled = seededOrder(candidates, ({ id }) => id, seed);
  const queues = [...groupBy(shuffled, ({ operator }) => operator).values()];
  const turns = queues.flatMap((queue) => queue.map((candidate, turn) => ({ candidate, turn })));
  const taken = turns.sort((a, b) => a.turn - b.turn).slice(0, size);
  return taken.map(({ candidate }) => candidate).sort((a, b) => a.number - b.number);
}

/** Numbers count on from `first`. */
export function candidatesOf(file: MutableFile, first = 0, scope?: Scope): Candidate[] {
  const { path, text } = file;
  const breaks = [...text.matchAll(/\n/g)].map((match) => match.index);
  const lineOf = (offset: number): number => countBelow(breaks, offset) + 1;
  const columnOf = (offset: number): number => offset - (breaks[lineOf(offset) - 2] ?? -1) - 1;
  const source = ({ start, end }: Span): string => text.slice(start, end);
  const hashes = new Map(file.functions.map((each) => [each, hashText(each.name + source(each))]));
  const seen = new Map<string, number>();

  const candidates: Candidate[] = [];
  for (const edit of file.edits()) {
    const [holder, original] = [holderOf(file, edit), source(edit)];
    const [line, endLine] = [lineOf(edit.start), lineOf(edit.end)];
    const name = hashText([path, holder && hashes.get(holder), edit.operator, original, edit.replacement].join("\0"));
    seen.set(name, (seen.get(name) ?? 0) + 1);
    if (scope && !scope.hasCode(path, holder, line, endLine)) continue;
    const id = hashText(`${name}:${seen.get(name)}`).slice(0, 16);
    const place = { file: path, line, column: columnOf(edit.start), endLine, endColumn: columnOf(edit.end) };
    candidates.push({ ...edit, ...place, id, number: first + candidates.length, original, holder });
  }
  return candidates;
}

export async function planMutants(
  root: string,
  facts: Facts,
  { scope, sample, seed = 1, shard }: Choice,
): Promise<Plan> {
  const files = new Map<string, MutableFile>();
  const faults: Fault[] = [];
  let candidates: Candidate[] = [];
  const faulty = new Set(facts.faults.filter(({ kind }) => kind === "source").map(({ file }) => file));
  for (const { path, hash } of facts.files) {
    if (!isMutable(path) || faulty.has(path)) continue;
    const inScope = scope?.hasFile(path) ?? true;
    try {
      const text = readFileSync(join(root, path), "utf8");
      if (hash !== null && hash !== hashText(text)) throw new Error("it changed while the tests ran. Run again");
      const file = await parseMutable(path, text);
      files.set(path, file);
      if (inScope) candidates = candidates.concat(candidatesOf(file, candidates.length, scope));
    } catch (error) {
      if (inScope) faults.push({ kind: "run", file: path, message: `It was not mutated: ${messageOf(error)}.` });
    }
  }
  const sampled = sample === undefined ? candidates : sampleOf(candidates, sample, seed);
  const chosen = shard ? sampled.filter((_, at) => at % shard.count === shard.index - 1) : sampled;
  const foreign = facts.files
    .map(({ path }) => path)
    .filter((path) => !isMutable(path) && (scope?.hasFile(path) ?? true));
  return { files, candidates, chosen, foreign, faults };
}
