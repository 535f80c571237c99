// A file's tally takes kilobytes as objects and next to nothing once its data is on the shelf. Past a budget, further files are
// stowed there, so that a merge of half a million files fits in memory. Marks lose their identity, which tests' trails need.
import { hitsOf, NO_HITS } from "./hits.ts";
import { type Mark, mark, NO_LAYERS } from "./marks.ts";
import { shelve, takeDown } from "./shelf.ts";
import type { Tally } from "./tally.ts";

/** In the size of a mark: about 25 MB. */
const BUDGET = 250_000;

type Flat = (string | number)[];
type Stowed = [lineSteps: number[], functions: Flat[], branches: Flat[], stamps: [string, string][] | null];

/** Lines are steps from the one before, as those are short. */
function flattened(marks: Mark[]): Flat {
  const flat: Flat = [];
  let previous = 0;
  for (const { line, name, endLine, hit } of marks) {
    flat.push(line - previous, name, endLine && endLine - line + 1, Number(hit));
    previous = line;
  }
  return flat;
}

function marksIn(flat: Flat): Mark[] {
  const marks: Mark[] = [];
  for (let at = 0, line = 0; at < flat.length; at += 4) {
    const span = flat[at + 2] as number;
    line += flat[at] as number;
    marks.push(mark(line, flat[at + 1] as string, flat[at + 3] === 1, span && line + span - 1));
  }
  return marks;
}

export function stow(tally: Tally): void {
  const { lines, functions, branches, stamps } = tally;
  const steps: number[] = [];
  for (let at = 0, previous = 0; at < lines.length; previous = lines[at++] as number) {
    steps.push((lines[at] as number) - previous);
  }
  const stowed: Stowed = [steps, functions.map(flattened), branches.map(flattened), stamps ? [...stamps] : null];
  tally.stowed = shelve(JSON.stringify(stowed));
  tally.lines = NO_HITS;
  tally.functions = tally.branches = NO_LAYERS;
  tally.stamps = undefined;
}

/** Whether it was stowed. */
export function unstow(tally: Tally): boolean {
  if (!tally.stowed) return false;
  const [codes, functions, branches, stamps] = JSON.parse(takeDown(tally.stowed)) as Stowed;
  for (let at = 1; at < codes.length; at++) codes[at] = (codes[at] as number) + (codes[at - 1] as number);
  tally.lines = hitsOf(codes);
  tally.functions = functions.map(marksIn);
  tally.branches = branches.map(marksIn);
  tally.stamps = stamps ? new Map(stamps) : undefined;
  tally.stowed = undefined;
  return true;
}

/** Counts a new file against its holder's budget, and stows it once that is spent. */
export function admit(holder: { weight: number }, tally: Tally): void {
  const { lines, functions, branches, stamps } = tally;
  if (lines.length === 0) return;
  if (holder.weight > BUDGET) stow(tally);
  else
    holder.weight +=
      4 + (lines.length >> 5) + (functions[0]?.length ?? 0) + (branches[0]?.length ?? 0) + (stamps?.size ?? 0);
}
