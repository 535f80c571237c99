// coverage-final.json, with one statement for each coverable line.
import coverage, { type Range } from "istanbul-lib-coverage";
import type { FileEvidence } from "../../model/file-evidence.ts";
import { groupBy } from "../../model/lists.ts";
import { countsOf, functionsOf } from "./writer.ts";

/** Istanbul's own reports read a null column as the end of the line. */
function rangeOf(line: number, endLine = line, column = 0): Range {
  return { start: { line, column }, end: { line: endLine, column: null as unknown as number } };
}

/** Where a key has no place, it is the line's one branch. */
const columnOf = (key: string): number => Number(/^(\d+):/.exec(key)?.[1] ?? 0);

function dataOf(file: FileEvidence): object {
  const { data } = coverage.createFileCoverage(file.path);
  countsOf(file).forEach(({ line, count }, id) => {
    data.statementMap[id] = rangeOf(line);
    data.s[id] = count;
  });
  functionsOf(file).forEach(({ name, line, endLine, executed }, id) => {
    data.fnMap[id] = { name, line, decl: rangeOf(line), loc: rangeOf(line, endLine ?? line) };
    data.f[id] = Number(executed);
  });
  const branches = groupBy(file.listed ? file.branches : [], ({ line, key }) => `${line}:${columnOf(key)}`);
  [...branches.values()].forEach((arms, id) => {
    const [{ line, key }] = arms;
    const loc = rangeOf(line, line, columnOf(key));
    data.branchMap[id] = { type: "branch", line, loc, locations: arms.map(() => loc) };
    data.b[id] = arms.map(({ taken }) => Number(taken));
  });
  return file.listed ? data : { ...data, all: true };
}

export function* write(files: Iterable<FileEvidence>): Iterable<string> {
  yield "{";
  let separator = "";
  for (const file of files) {
    yield `${separator}${JSON.stringify(file.path)}:${JSON.stringify(dataOf(file))}\n`;
    separator = ",";
  }
  yield "}\n";
}
