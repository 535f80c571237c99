// SimpleCov's .resultset.json, with a suite under each key, and the coverage.json of its JSON formatter.
import { z } from "zod";
import { addLine, hitsOf, isLine } from "../hits.ts";
import { quote } from "../limits.ts";
import { type Mark, mark } from "../marks.ts";
import { addRecord, type Reading } from "../reading.ts";
import { count, isObject, type JsonFormat, shaped } from "../shape.ts";

/** Null is a line with no code. */
const lineCount = z.union([count, z.literal("ignored")]);
const counts = z.record(z.string(), count);
const formatted = z.object({ start_line: z.number(), coverage: lineCount });
const fileSchema = z.object({
  lines: z.array(lineCount),
  branches: z.union([z.record(z.string(), counts), z.array(formatted)]).nullish(),
  methods: z.union([counts, z.array(formatted.extend({ name: z.string(), end_line: z.number() }))]).nullish(),
});
type File = z.infer<typeof fileSchema>;

const isHit = (hits: number | string | null): boolean => typeof hits === "number" && hits > 0;

/** Ruby's keys are arrays as it prints them, ending in first line, column, last line and column: `[:if, 0, 3, 4, 7, 7]`. */
function placeIn(key: string): { line: number; column: number; endLine: number } {
  const [line = 0, column = 0, endLine = 0] = key.slice(0, -1).split(",").slice(-4).map(Number);
  return { line, column, endLine };
}

/** By Ruby's own number for each, the second in its key, as the order of JSON keys means nothing. */
function inOrder<Value>(byKey: Record<string, Value>): [string, Value][] {
  const numberOf = (key: string): number => Number(key.split(",", 2)[1]);
  return Object.entries(byKey).sort(([a], [b]) => numberOf(a) - numberOf(b));
}

function branchesOf({ branches }: File): Mark[] {
  const arms = Array.isArray(branches)
    ? branches.flatMap(({ start_line, coverage }) =>
        coverage === "ignored" ? [] : { line: start_line, column: 0, hits: coverage },
      )
    : inOrder(branches ?? {}).flatMap(([condition, ways]) =>
        inOrder(ways).map(([, hits]) => ({ ...placeIn(condition), hits })),
      );
  const seen = new Map<string, number>();
  return arms.flatMap(({ line, column, hits }) => {
    const arm = seen.get(`${line}:${column}`) ?? 0;
    seen.set(`${line}:${column}`, arm + 1);
    return isLine(line) ? mark(line, `${column}:${arm}`, isHit(hits)) : [];
  });
}

function functionsOf({ methods }: File): Mark[] {
  const all = Array.isArray(methods)
    ? methods.map((each) => mark(each.start_line, each.name.replace("#", "."), isHit(each.coverage), each.end_line))
    : Object.entries(methods ?? {}).map(([key, hits]) => {
        const [owner, name] = key.split(",", 2).map((each) => /[^\s:"[<>]+(?=[>"]*$)/.exec(each.slice(-200))?.[0]);
        const { line, endLine } = placeIn(key);
        return mark(line, `${owner}.${name ?? "(operator)"}`, isHit(hits), endLine);
      });
  return all.filter(({ line }) => isLine(line));
}

function coveragesIn(document: Record<string, unknown>): Record<string, unknown>[] {
  const holders = [document, ...Object.values(document)];
  const isFile = (file: unknown): boolean => Array.isArray(isObject(file) ? file.lines : file);
  return holders
    .flatMap((each) => (isObject(each) && isObject(each.coverage) ? [each.coverage] : []))
    .filter((coverage) => Object.values(coverage).some(isFile));
}

function read(document: Record<string, unknown>, reading: Reading): void {
  for (const [path, json] of coveragesIn(document).flatMap((coverage) => Object.entries(coverage))) {
    // Before 0.18 a file was its list of lines.
    const file = shaped(fileSchema, Array.isArray(json) ? { lines: json } : json, `its entry for ${quote(path)}`);
    const codes: number[] = [];
    for (const [at, hits] of file.lines.entries()) if (typeof hits === "number") addLine(codes, at + 1, hits);
    addRecord(reading, { path, lines: hitsOf(codes), functions: functionsOf(file), branches: branchesOf(file) });
  }
}

export const simplecov: JsonFormat = {
  name: "simplecov",
  claims: (document) => coveragesIn(document).length > 0,
  read,
};
