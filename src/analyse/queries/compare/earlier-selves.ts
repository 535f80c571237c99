// Which function of a baseline is which of today's. Every list of a comparison takes its pairs from here.
import { ANONYMOUS, isAnonymous, releasedName } from "../../../model/anonymous.ts";
import { groupBy } from "../../../model/lists.ts";
import type { FunctionReport } from "../../../model/report.ts";

/** Each function of today that the baseline had, with what it was there. */
export type Selves = ReadonlyMap<FunctionReport, FunctionReport>;

interface Likeness {
  /** What must be the same. */
  of: ("file" | "name" | "hash" | "coverage")[];
  /** Whether so many alike on each side pair off in their order. */
  fits(before: number, after: number): boolean;
}

const alone: Likeness["fits"] = (before, after) => before === 1 && after === 1;
/** Where namesakes came or went, their order no longer says which is which. */
const asMany: Likeness["fits"] = (before, after) => before === after;
/** Those that ran alike may be mistaken for one another, as no change is reported of any. */
const always: Likeness["fits"] = () => true;

/** The surest first. The text tells namesakes apart, and finds a function that was renamed or moved. */
const LIKENESSES: Likeness[] = [
  { of: ["file", "name", "hash"], fits: asMany },
  { of: ["file", "name", "hash", "coverage"], fits: always },
  { of: ["file", "hash"], fits: alone },
  { of: ["file", "name"], fits: asMany },
  { of: ["name", "hash"], fits: alone },
  { of: ["file", "name", "coverage"], fits: always },
];

/** Where only one of two reports names anonymous functions by their context, those names tell nothing apart. */
export function sharedNaming(before: FunctionReport[], after: FunctionReport[]): (each: FunctionReport) => string {
  const hasContexts = (functions: FunctionReport[]): boolean =>
    functions.some(({ name, hash }) => hash !== undefined && isAnonymous(name) && name !== ANONYMOUS);
  const isMixed = hasContexts(before) !== hasContexts(after);
  return ({ name, hash }) => (isMixed && hash !== undefined ? releasedName(name) : name);
}

export function earlierSelves(before: FunctionReport[], after: FunctionReport[]): Selves {
  const nameOf = sharedNaming(before, after);
  const traits: Record<Likeness["of"][number], (each: FunctionReport) => string | undefined> = {
    file: ({ file }) => file,
    name: nameOf,
    hash: ({ hash }) => hash,
    coverage: ({ state, lines, branches }) =>
      [state, lines.covered, lines.total, branches?.covered, branches?.total].join(),
  };
  const pairs = new Map<FunctionReport, FunctionReport>();
  const unpaired = new Set(before);
  for (const { of, fits } of LIKENESSES) {
    const keyOf = (each: FunctionReport): string | undefined => {
      const values = of.map((trait) => traits[trait](each));
      return values.includes(undefined) ? undefined : values.join("\0");
    };
    const earlier = groupBy(unpaired, keyOf);
    const left = after.filter((each) => !pairs.has(each));
    for (const [key, later] of groupBy(left, keyOf)) {
      const candidates = earlier.get(key) ?? [];
      if (key === undefined || !fits(candidates.length, later.length)) continue;
      for (const [at, old] of candidates.slice(0, later.length).entries()) {
        pairs.set(later[at] as FunctionReport, old);
        unpaired.delete(old);
      }
    }
  }
  return pairs;
}
