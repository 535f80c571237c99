// Which mutants there are, and which of them this run tests.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { releasedName } from "../../model/anonymous.ts";
import { type Config, configSchema } from "../../model/config.ts";
import { messageOf } from "../../model/errors.ts";
import type { Facts, Fault } from "../../model/evidence.ts";
import { hashText } from "../../model/hash.ts";
import { compareText, countBelow, groupBy } from "../../model/lists.ts";
import type { Shard } from "../../model/primitives.ts";
import { aridityBy } from "./arid.ts";
import { dismissalsIn, type PlannedDismissal } from "./dismissals.ts";
import { holderOf, isMutable, type MutableFile, parseMutable } from "./mutable-file.ts";
import type { FunctionSpan, PlannedMutant, Span } from "./mutant.ts";

/** What to mutate. */
export interface Scope {
  hasFile(path: string): boolean;
  /** `holder` is absent for top-level code, whose own lines are given. */
  hasCode(path: string, holder: FunctionSpan | undefined, line: number, endLine: number): boolean;
  /** Of that code's mutants, only those that start on such a line are tested. Absent for all. */
  hasLine?(path: string, line: number): boolean;
}

export interface Choice {
  scope?: Scope;
  /** Absent for the defaults. */
  config?: Pick<Config, "mutation">;
  /** Where the tests are run by a command. */
  each?: unknown;
  /** Test at most this many. */
  sample?: number;
  seed?: number;
  shard?: Shard;
}

export interface Plan {
  /** Every mutable source file that is in scope, or that a test loaded, by path. */
  files: Map<string, MutableFile>;
  /** Every mutant in scope. A function has all of its own here, or none. */
  mutants: PlannedMutant[];
  /** Those of them that are to be tested and reported. The rest only serve to clear a test of being pseudo-tested. */
  wanted: PlannedMutant[];
  /** Those left by the sample and the shard. */
  chosen: PlannedMutant[];
  /** How many were not wanted because their code is arid. */
  arid: number;
  /** Those that are in scope, or whose line is. */
  dismissals: PlannedDismissal[];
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
export function sampleOf(mutants: PlannedMutant[], size: number, seed: number): PlannedMutant[] {
  const shuffled = seededOrder(mutants, ({ id }) => id, seed);
  const queues = [...groupBy(shuffled, ({ operator }) => operator).values()];
  const turns = queues.flatMap((queue) => queue.map((mutant, turn) => ({ mutant, turn })));
  const taken = turns.sort((a, b) => a.turn - b.turn).slice(0, size);
  return taken.map(({ mutant }) => mutant).sort((a, b) => a.number - b.number);
}

/** Numbers count on from `first`. */
export function mutantsIn(file: MutableFile, first = 0, scope?: Scope): PlannedMutant[] {
  const { path, text } = file;
  const breaks = [...text.matchAll(/\n/g)].map((match) => match.index);
  const lineOf = (offset: number): number => countBelow(breaks, offset) + 1;
  const columnOf = (offset: number): number => offset - (breaks[lineOf(offset) - 2] ?? -1) - 1;
  const source = ({ start, end }: Span): string => text.slice(start, end);
  const hashes = new Map(file.functions.map((each) => [each, hashText(releasedName(each.name) + source(each))]));
  const seen = new Map<string, number>();

  const mutants: PlannedMutant[] = [];
  for (const edit of file.edits()) {
    const holder = holderOf(file, edit);
    const original = source(edit);
    const line = lineOf(edit.start);
    const endLine = lineOf(edit.end);
    const name = hashText([path, holder && hashes.get(holder), edit.operator, original, edit.replacement].join("\0"));
    seen.set(name, (seen.get(name) ?? 0) + 1);
    if (scope && !scope.hasCode(path, holder, line, endLine)) continue;
    const id = hashText(`${name}:${seen.get(name)}`).slice(0, 16);
    const place = { file: path, line, column: columnOf(edit.start), endLine, endColumn: columnOf(edit.end) };
    mutants.push({ ...edit, ...place, id, number: first + mutants.length, original, holder });
  }
  return mutants;
}

function isInScope(file: MutableFile, line: number, scope: Scope | undefined): boolean {
  const holder = file.functions.find((each) => each.line <= line && line <= each.endLine);
  return !scope || (scope.hasCode(file.path, holder, line, line) && (scope.hasLine?.(file.path, line) ?? true));
}

/** Of the mutants of the scope's functions, those that are worth a test. */
function narrow(
  files: Plan["files"],
  mutants: PlannedMutant[],
  scope: Scope | undefined,
  config: Config["mutation"],
): Pick<Plan, "wanted" | "arid" | "dismissals"> {
  const isArid = aridityBy(config);
  const onLines = mutants.filter(({ file, line }) => scope?.hasLine?.(file, line) ?? true);
  const wanted = [...groupBy(onLines, ({ file }) => file)].flatMap(([path, here]) => {
    const spans = (files.get(path) as MutableFile).constructs().filter(isArid);
    return here.filter(({ start, end }) => !spans.some((span) => span.start <= start && end <= span.end));
  });
  const dismissals = [...files.values()]
    .filter(({ path }) => scope?.hasFile(path) ?? true)
    .flatMap((file) =>
      dismissalsIn(file).filter(({ line, target }) => [line, target].some((each) => isInScope(file, each, scope))),
    );
  return { wanted, arid: onLines.length - wanted.length, dismissals };
}

/** `loaded` are the source files that the tests loaded. Others are parsed only if they are in scope. */
export async function planMutants(
  root: string,
  facts: Facts,
  { scope, sample, seed = 1, shard, each, config = configSchema.parse({}) }: Choice,
  { loaded, parse = parseMutable }: { loaded?: Set<string>; parse?: typeof parseMutable } = {},
): Promise<Plan> {
  // A command is run in a copy of the project, and may well take an installed package of Python or Go from the original.
  const canMutate = (path: string): boolean => isMutable(path) && !(each && /\.(py|go)$/.test(path));
  const files = new Map<string, MutableFile>();
  const faults: Fault[] = [];
  let mutants: PlannedMutant[] = [];
  const faulty = new Set(facts.faults.filter(({ kind }) => kind === "source").map(({ file }) => file));
  for (const { path, hash } of facts.files) {
    if (!canMutate(path) || faulty.has(path)) continue;
    const inScope = scope?.hasFile(path) ?? true;
    if (!inScope && loaded && !loaded.has(path)) continue;
    try {
      const text = readFileSync(join(root, path), "utf8");
      if (hash !== null && hash !== hashText(text)) throw new Error("it changed while the tests ran. Run again");
      const file = await parse(path, text);
      files.set(path, file);
      if (inScope) mutants = mutants.concat(mutantsIn(file, mutants.length, scope));
    } catch (error) {
      if (inScope) faults.push({ kind: "run", file: path, message: `It was not mutated: ${messageOf(error)}.` });
    }
  }
  const { wanted, arid, dismissals } = narrow(files, mutants, scope, config.mutation);
  const sampled = sample === undefined ? wanted : sampleOf(wanted, sample, seed);
  const chosen = shard ? sampled.filter((_, at) => at % shard.count === shard.index - 1) : sampled;
  const foreign = facts.files
    .map(({ path }) => path)
    .filter((path) => !canMutate(path) && (scope?.hasFile(path) ?? true));
  return { files, mutants, wanted, chosen, arid, dismissals, foreign, faults };
}
