import { answersTo } from "../anonymous.ts";
import type { FileEvidence, FunctionEvidence } from "../file-evidence.ts";
import { compareText, countBelow, countWithin, groupBy } from "../lists.ts";

const isAnonymous = (name: string): boolean => /^$|^[(<]?anonymous/.test(name);
const lastLine = (each: FunctionEvidence): number => each.endLine ?? each.line;

/** `add` of `Cart.add`, `Cart::add`, `Cart#add`, `get add` and `add(int)`. */
export function shortName(name: string): string {
  return /([^.:#\s]*)$/.exec(name.replace(/(?<=\w)\(.*$/s, "").slice(-200))?.[1] ?? name;
}

/** One list from the inputs' own, for a file whose source was not at hand. */
function listFromInputs(entries: readonly FileEvidence[]): FunctionEvidence[] {
  const crowded = new Set<number>();
  for (const { functions } of entries) {
    for (const [line, here] of groupBy(functions, (each) => each.line)) if (here.length > 1) crowded.add(line);
  }
  // Formats name one function differently, so its line identifies it, unless it shares the line.
  const all = entries.flatMap(({ functions }) => functions);
  const merged = [...groupBy(all, ({ line, name }) => (crowded.has(line) ? `${line} ${name}` : line)).values()].map(
    (copies) =>
      copies.reduce((a, b) => ({
        ...((Number(isAnonymous(a.name)) - Number(isAnonymous(b.name)) || compareText(a.name, b.name)) <= 0 ? a : b),
        endLine: Math.max(a.endLine ?? 0, b.endLine ?? 0) || null,
      })),
  );
  merged.sort((a, b) => a.line - b.line || lastLine(b) - lastLine(a) || compareText(a.name, b.name));

  const outermost: FunctionEvidence[] = [];
  let outer: FunctionEvidence | undefined;
  for (const each of merged) {
    const inside = outer && each.line > outer.line && each.line < lastLine(outer) && lastLine(each) <= lastLine(outer);
    if (inside) continue;
    outermost.push(each);
    if (!outer || lastLine(each) > lastLine(outer)) outer = each;
  }
  return outermost;
}

/** The functions of a file, none executed yet. Those parsed from the source win. */
export function chooseFunctions(entries: readonly FileEvidence[]): Pick<FileEvidence, "functions" | "functionsFrom"> {
  const parsed = entries.filter((entry) => entry.functionsFrom === "source");
  const best = parsed.find((entry) => entry.listed) ?? parsed[0];
  const functions = best?.functions ?? listFromInputs(entries);
  return {
    functionsFrom: best ? "source" : "input",
    functions: functions.map((each) => ({ ...each, executed: false })),
  };
}

/** Finds the function of `functions` that another list's function is, or is a closure of. -1 where none is sure. */
function locator(functions: readonly FunctionEvidence[]): (other: FunctionEvidence) => number {
  const ordered = functions.map((each, index) => ({ each, index })).sort((a, b) => a.each.line - b.each.line);
  const starts = ordered.map(({ each }) => each.line);
  const named = groupBy(ordered, ({ each }) => each.name);
  const placed = groupBy(ordered, ({ each }) => `${each.line} ${each.name}`);
  return (other) => {
    const same = placed.get(`${other.line} ${other.name}`)?.[0];
    if (same) return same.index;
    const namesakes = named.get(other.name) ?? [];

    // Outermost functions do not nest, so those that hold the line are next to each other.
    const around: typeof ordered = [];
    for (let at = countBelow(starts, other.line + 1) - 1; at >= 0 && around.length < 64; at--) {
      const candidate = ordered[at] as (typeof ordered)[number];
      if (lastLine(candidate.each) < other.line) break;
      around.push(candidate);
    }
    const alike = around.filter(({ each }) => shortName(each.name) === shortName(other.name));
    const holding = around.filter(({ each }) => each.endLine === null || lastLine(other) <= each.endLine);
    const [found, rival] = alike.length > 0 ? alike : around.length > 0 ? holding : namesakes;
    return found && !rival ? found.index : -1;
  };
}

/** For each of `others`, its index in `functions`, or -1. Equal lists pair off in order, namesakes on one line too. */
export function placesIn(functions: readonly FunctionEvidence[], others: readonly FunctionEvidence[]): number[] {
  const inPlace = others.every(({ name, line }, at) => {
    const own = functions[at];
    return own?.line === line && (answersTo(own.name, name) || answersTo(name, own.name));
  });
  return inPlace ? others.map((_, at) => at) : others.map(locator(functions));
}

/**
 * The lines on which a hit proves a call. Loading hits a function's first line, and in Lua and under V8 its last too,
 * so the last counts only where the body has no other. Undefined where no line proves anything.
 */
export function provingLines(each: FunctionEvidence, coverable: readonly number[]): [number, number] | undefined {
  if (each.endLine === null) return undefined;
  const first = Math.max(each.bodyLine ?? 0, each.line + 1);
  if (countWithin(coverable, first, each.endLine - 1) > 0) return [first, each.endLine - 1];
  const sure = each.bodyLine !== undefined && first <= each.endLine;
  return sure && countWithin(coverable, each.endLine, each.endLine) > 0 ? [each.endLine, each.endLine] : undefined;
}
