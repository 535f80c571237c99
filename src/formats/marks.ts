// Functions and branches while they are folded. Inputs that list the same ones on a line are united here. Where they
// differ on a line, as two tools or two V8 shards do, each way of listing it is kept in a layer of its own, so that
// `combine` settles it just as it would between parts. Memory grows with the ways, not with the inputs.
import { groupBy } from "../model/lists.ts";
import { LIMITS, pastLimit } from "./limits.ts";

/** The function by which c8 marks a file that was never loaded. It keeps "not run" apart from 0%. */
export const PLACEHOLDER = "(empty-report)";

/** A function, or an arm of a branch. */
export interface Mark {
  line: number;
  /** A function's name, or a branch's key. */
  name: string;
  /** 0 where the format has none. */
  endLine: number;
  hit: boolean;
  /** The equal mark that absorbed it, so that what a test hit can be followed there. */
  into: Mark | undefined;
}

export function mark(line: number, name: string, hit: boolean, endLine = 0): Mark {
  const isRange = Number.isInteger(endLine) && endLine >= line && endLine <= LIMITS.line;
  return { line, name, endLine: isRange ? endLine : 0, hit, into: undefined };
}

export function survivorOf(absorbed: Mark): Mark {
  return absorbed.into ? survivorOf(absorbed.into) : absorbed;
}

/** Arms for a format that gives only how many there are and how many were taken. */
export function countedArms(line: number, taken: number, total: number): Mark[] {
  if (total > LIMITS.branchesPerLine) throw pastLimit(`line ${line}`, LIMITS.branchesPerLine, "branches");
  return Array.from({ length: total }, (_, arm) => mark(line, `~${arm}`, arm < taken));
}

function absorb(into: Mark[], from: Mark[]): boolean {
  if (into.length !== from.length) return false;
  for (let at = 0; at < from.length; at++) {
    const a = into[at] as Mark;
    const b = from[at] as Mark;
    if (a.line !== b.line || a.name !== b.name || a.endLine !== b.endLine) return false;
  }
  for (let at = 0; at < from.length; at++) {
    const a = into[at] as Mark;
    const b = from[at] as Mark;
    if (b.hit) a.hit = true;
    b.into = a;
  }
  return true;
}

const byLine = (marks: Mark[]): Map<number, Mark[]> => groupBy(marks, ({ line }) => line);

export type Layers = readonly Mark[][];
export const NO_LAYERS: Layers = [];

/** Adds one record's marks, which it takes over. May change and return `layers`. */
export function addMarks(layers: Layers, marks: Mark[]): Layers {
  if (marks.length === 0 || (layers[0] && absorb(layers[0], marks))) return layers;
  if (layers.length === 0) return [marks];
  const left = byLine(marks);
  for (const layer of layers) {
    const known = byLine(layer);
    for (const [line, here] of left) {
      const there = known.get(line);
      if (!there) for (const each of here) layer.push(each);
      if (!there || absorb(there, here)) left.delete(line);
    }
    if (left.size === 0) return layers;
  }
  return [...layers, [...left.values()].flat()];
}
