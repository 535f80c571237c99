// Istanbul's coverage-final.json and nyc's raw output: maps of statements, functions and branches, and their counts.
import { z } from "zod";
import { hashText } from "../../model/hash.ts";
import { addLine, hitsOf, isLine } from "../hits.ts";
import { quote, Unreadable } from "../limits.ts";
import { type Mark, mark } from "../marks.ts";
import { addRecord, type FileRecord, type Reading } from "../reading.ts";
import { count, isObject, type JsonFormat, shaped } from "../shape.ts";
import { numbered, type SourceMap, sourceMapSchema, sourcePathsOf } from "./source-map.ts";

const position = z.object({ line: z.number().nullish(), column: z.number().nullish() });
const range = z.object({ start: position, end: position.optional() });
const byId = <Schema extends z.ZodType>(schema: Schema) => z.record(z.string(), schema);

const fileSchema = z.object({
  path: z.string().optional(),
  statementMap: byId(range),
  s: byId(count),
  fnMap: byId(
    z.object({
      name: z.string().optional(),
      line: z.number().nullish(),
      decl: range.optional(),
      loc: range.optional(),
    }),
  ).default({}),
  f: byId(count).default({}),
  branchMap: byId(
    z.object({ line: z.number().nullish(), loc: range.optional(), locations: z.array(range).default([]) }),
  ).default({}),
  b: byId(z.array(count)).default({}),
  /** c8's placeholder for a file that was never loaded. */
  all: z.boolean().optional(),
  hash: z.string().optional(),
  inputSourceMap: sourceMapSchema.nullish(),
});
export type IstanbulFile = z.infer<typeof fileSchema>;

function functionsOf({ fnMap, f }: IstanbulFile): Mark[] {
  return Object.entries(fnMap).flatMap(([id, { name = "(anonymous)", decl, loc, ...own }]) => {
    const line = decl?.start.line ?? own.line ?? loc?.start.line ?? 0;
    return isLine(line) ? mark(line, name, (f[id] ?? 0) > 0, loc?.end?.line ?? 0) : [];
  });
}

function branchesOf({ branchMap, b }: IstanbulFile): Mark[] {
  const marks: Mark[] = [];
  // Nested branches can start at one place, so arms are numbered on from the last there.
  const arms = new Map<string, number>();
  for (const [id, { loc, locations, ...own }] of Object.entries(branchMap)) {
    const start = (loc ?? locations[0])?.start;
    const line = start?.line ?? own.line ?? 0;
    const column = start?.column ?? 0;
    for (const hits of isLine(line) ? (b[id] ?? []) : []) {
      const arm = arms.get(`${line}:${column}`) ?? 0;
      arms.set(`${line}:${column}`, arm + 1);
      marks.push(mark(line, `${column}:${arm}`, (hits ?? 0) > 0));
    }
  }
  return marks;
}

/** A line is where a statement starts, as in Istanbul's own reports. */
export function recordOf(path: string, file: IstanbulFile): FileRecord {
  const codes: number[] = [];
  for (const [id, { start }] of Object.entries(file.statementMap)) {
    if (file.s[id] === undefined || typeof start.line !== "number") {
      throw new Unreadable(
        `statement ${quote(id)} of ${quote(path)} lacks its line or count. Have its tool write it again.`,
      );
    }
    addLine(codes, start.line, file.s[id] ?? 0);
  }
  return {
    path,
    lines: hitsOf(codes),
    functions: functionsOf(file),
    branches: branchesOf(file),
    neverLoaded: file.all,
  };
}

/** Istanbul's own hash covers the path too, so it differs between machines. The places of the statements do not. */
function stampsOf({ hash, statementMap }: IstanbulFile): FileRecord["stamps"] {
  const places = hash && Object.values(statementMap).map(({ start }) => `${start.line}:${start.column}`);
  return places ? new Map([["istanbul", hashText(places.join())]]) : undefined;
}

/** Jest's `--json` holds the map under a key, and a map that was serialised as an object wraps each file in `data`. */
function filesIn(document: Record<string, unknown>): [string, unknown][] {
  const entries = Object.entries(isObject(document.coverageMap) ? document.coverageMap : document);
  return entries.map(([key, file]) => [key, isObject(file) && isObject(file.data) ? file.data : file]);
}

async function read(document: Record<string, unknown>, reading: Reading): Promise<void> {
  for (const [key, json] of filesIn(document)) {
    const file = shaped(fileSchema, json, `its entry for ${quote(key)}`);
    const path = file.path || key;
    if (!file.inputSourceMap) addRecord(reading, { ...recordOf(path, file), stamps: stampsOf(file) });
    else for (const [source, moved] of await throughSourceMap(path, file)) addRecord(reading, recordOf(source, moved));
  }
}

export const istanbul: JsonFormat = {
  name: "istanbul",
  claims: (document) => filesIn(document).some(([, file]) => isObject(file) && "statementMap" in file),
  read,
};

type Range = IstanbulFile["statementMap"][string];

/** Raw nyc and `__coverage__` data has the places of compiled code. This moves them to the sources, by path. */
async function throughSourceMap(path: string, file: IstanbulFile): Promise<Map<string, IstanbulFile>> {
  const { TraceMap, originalPositionFor, LEAST_UPPER_BOUND } = await import("@jridgewell/trace-mapping");
  const map = file.inputSourceMap as SourceMap;
  const trace = new TraceMap(numbered(map));
  const paths = sourcePathsOf(map, path);
  const files = new Map<string, IstanbulFile>();

  function original({ line, column }: Range["start"]) {
    if (!line || line < 1) return undefined;
    const place = { line, column: Math.max(column ?? 0, 0) };
    const found = originalPositionFor(trace, place);
    return found.source ? found : originalPositionFor(trace, { ...place, bias: LEAST_UPPER_BOUND });
  }
  function move(range: Range | undefined): { into: IstanbulFile; loc: Range } | undefined {
    const start = range && original(range.start);
    const end = range?.end && original(range.end);
    const source = start?.source && paths[Number(start.source.slice(1))];
    if (!source) return undefined;
    const into = files.get(source) ?? { statementMap: {}, s: file.s, fnMap: {}, f: file.f, branchMap: {}, b: file.b };
    files.set(source, into);
    return { into, loc: { start, end: end?.source === start.source ? end : undefined } };
  }

  for (const [id, range] of Object.entries(file.statementMap)) {
    const moved = move(range);
    if (moved) moved.into.statementMap[id] = moved.loc;
  }
  for (const [id, { name, decl, loc }] of Object.entries(file.fnMap)) {
    const moved = move(loc && { start: (decl ?? loc).start, end: loc.end });
    if (moved) moved.into.fnMap[id] = { name, loc: moved.loc };
  }
  for (const [id, { loc, locations }] of Object.entries(file.branchMap)) {
    const moved = move(loc ?? locations[0]);
    if (moved) moved.into.branchMap[id] = { loc: moved.loc, locations: [] };
  }
  return files;
}
