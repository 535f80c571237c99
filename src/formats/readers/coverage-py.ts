// `coverage json`, formats 1 to 3. With `--show-contexts` it says which tests ran each line.
import { z } from "zod";
import { pack } from "../../model/int-set.ts";
import { addLine, hitsOf, isLine } from "../hits.ts";
import { quote } from "../limits.ts";
import { type Mark, mark } from "../marks.ts";
import { addHitsOfTest, addRecord, type Reading, type Source } from "../reading.ts";
import { isObject, type JsonFormat, shaped } from "../shape.ts";
import { addTrail, type Trail } from "../tally.ts";

const lines = z.array(z.number());
const arcs = z.array(z.tuple([z.number(), z.number()])).default([]);
const region = z.object({ executed_lines: lines, missing_lines: lines, start_line: z.number().optional() });
const fileSchema = region.extend({
  excluded_lines: lines.default([]),
  summary: z.object({ covered_lines: z.number().optional() }).optional(),
  executed_branches: arcs,
  missing_branches: arcs,
  contexts: z.record(z.string(), z.array(z.string())).default({}),
  functions: z.record(z.string(), region).default({}),
});
type File = z.infer<typeof fileSchema>;

function branchesOf(file: File): Mark[] {
  const armsOf = (list: File["executed_branches"], taken: boolean): Mark[] =>
    list.flatMap(([from, to]) => (isLine(from) ? mark(from, `>${to}`, taken) : []));
  const arms = [...armsOf(file.executed_branches, true), ...armsOf(file.missing_branches, false)];
  return arms.sort((a, b) => a.line - b.line || Number(a.name.slice(1)) - Number(b.name.slice(1)));
}

interface Region {
  mark: Mark;
  body: number[];
}

/** A region has the lines of a function's body. One on the line of its `def` is hit by loading, and proves nothing. */
function regionsOf({ functions }: File): Region[] {
  return Object.entries(functions).flatMap(([name, { executed_lines, missing_lines, start_line }]) => {
    const body = [...executed_lines, ...missing_lines].filter((line) => isLine(line) && line !== start_line);
    body.sort((a, b) => a - b);
    const line = start_line ?? body[0] ?? 0;
    if (name === "" || body.length === 0 || !isLine(line)) return [];
    const hit = executed_lines.some((each) => each !== start_line);
    return { mark: mark(line, name, hit, body.at(-1)), body };
  });
}

function executedIn({ executed_lines, excluded_lines, summary }: File): Set<number> {
  const excluded = new Set(excluded_lines);
  const executed = new Set(executed_lines.filter((line) => !excluded.has(line)));
  // Some versions list a module's docstring as executed, though they count it as no statement.
  if (summary?.covered_lines === executed.size - 1) executed.delete(1);
  return executed;
}

/** By test; "" has the lines that ran under none. pytest-cov adds a phase to the name. */
function linesByTest({ contexts }: File, executed: Set<number>): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const [key, names] of Object.entries(contexts)) {
    const line = Number(key);
    for (const name of executed.has(line) && isLine(line) ? names : []) {
      const label = name.replace(/\|(setup|run|teardown)$/, "");
      if (found.get(label)?.push(line) === undefined) found.set(label, [line]);
    }
  }
  return found;
}

async function readFile(path: string, file: File, source: Source | undefined, reading: Reading): Promise<void> {
  const executed = executedIn(file);
  const codes: number[] = [];
  for (const line of executed) addLine(codes, line, 1);
  for (const line of file.missing_lines) addLine(codes, line, 0);
  const parsed = (await source?.outline())?.functions;
  // Parsed functions are exact. A region with no `start_line` cannot show that its line is also the line of its `def`.
  const regions = parsed?.length ? [] : regionsOf(file);
  const holders = new Map(regions.flatMap((each) => each.body.map((line) => [line, each.mark])));
  const functions = regions.map((each) => each.mark);
  const tally = addRecord(reading, { path, lines: hitsOf(codes), functions, branches: branchesOf(file) });

  const trailOf = (hit: number[]): Trail => ({
    lines: pack(hit),
    marks: hit.flatMap((line) => holders.get(line) ?? []),
  });
  const isCall = (line: number): boolean =>
    holders.has(line) || !!parsed?.some(({ bodyLine = 0, endLine }) => bodyLine <= line && line <= (endLine ?? 0));
  for (const [label, hit] of linesByTest(file, executed)) {
    const calls = label === "" ? hit.filter(isCall) : [];
    if (calls.length > 0) addTrail(reading.unnamed, tally, trailOf(calls));
    if (label !== "") addHitsOfTest(reading, label, tally, () => trailOf(hit));
  }
}

export const coveragePy: JsonFormat = {
  name: "coverage.py",
  claims: ({ files }) =>
    isObject(files) && Object.values(files).some((each) => isObject(each) && "executed_lines" in each),
  async read({ files }, reading) {
    const entries = Object.entries(files as object);
    const sources = await reading.sourcesOf(reading.byTest ? entries.map(([path]) => path) : []);
    for (const [path, file] of entries) {
      await readFile(path, shaped(fileSchema, file, `its entry for ${quote(path)}`), sources.get(path), reading);
    }
  },
};
