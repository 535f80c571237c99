// `coverage json`, formats 1 to 3. With `--show-contexts` it says which tests ran each line.
import { z } from "zod";
import { pack } from "../../model/int-set.ts";
import { addLine, hitsOf, isLine } from "../hits.ts";
import { quote } from "../limits.ts";
import { type Mark, mark } from "../marks.ts";
import { addHitsOfTest, addRecord, type Reading } from "../reading.ts";
import { isObject, shaped } from "../shape.ts";
import type { JsonFormat } from "./json.ts";

const lines = z.array(z.number());
const arcs = z.array(z.tuple([z.number(), z.number()])).default([]);
const region = z.object({ executed_lines: lines, missing_lines: lines, start_line: z.number().optional() });
const fileSchema = region.extend({
  excluded_lines: lines.default([]),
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

function readFile(path: string, file: File, reading: Reading): void {
  const excluded = new Set(file.excluded_lines);
  const executed = new Set(file.executed_lines.filter((line) => !excluded.has(line)));
  const codes: number[] = [];
  for (const line of executed) addLine(codes, line, 1);
  for (const line of file.missing_lines) addLine(codes, line, 0);
  const regions = regionsOf(file);
  const holders = new Map(regions.flatMap((each) => each.body.map((line) => [line, each.mark])));
  const functions = regions.map((each) => each.mark);
  const tally = addRecord(reading, { path, lines: hitsOf(codes), functions, branches: branchesOf(file) });

  const linesByTest = new Map<string, number[]>();
  for (const [key, contexts] of Object.entries(file.contexts)) {
    const line = Number(key);
    for (const context of executed.has(line) && isLine(line) ? contexts : []) {
      // pytest-cov adds the phase. A fixture that many tests share runs in the setup of the first.
      const label = context.replace(/\|(setup|run|teardown)$/, "");
      if (context.endsWith("|setup") || (label === "" && holders.has(line))) reading.hasSharedWork = true;
      if (label !== "" && linesByTest.get(label)?.push(line) === undefined) linesByTest.set(label, [line]);
    }
  }
  for (const [label, hit] of linesByTest) {
    addHitsOfTest(reading, label, tally, () => ({
      lines: pack(hit),
      marks: hit.flatMap((line) => holders.get(line) ?? []),
    }));
  }
}

export const coveragePy: JsonFormat = {
  name: "coverage.py",
  claims: ({ files }) =>
    isObject(files) && Object.values(files).some((each) => isObject(each) && "executed_lines" in each),
  read({ files }, reading) {
    for (const [path, file] of Object.entries(files as object)) {
      readFile(path, shaped(fileSchema, file, `its entry for ${quote(path)}`), reading);
    }
  },
};
