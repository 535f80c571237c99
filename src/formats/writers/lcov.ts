// The records of LCOV 1.x, which 2.x and every other consumer read too.
import type { FileEvidence } from "../../model/file-evidence.ts";
import { countsOf, functionsOf } from "./writer.ts";

const oneLine = (text: string): string => text.replace(/[\r\n]/g, " ");

function functionRecords(file: FileEvidence): string {
  const functions = functionsOf(file);
  const names = new Set<string>();
  let [places, counts, hit] = ["", "", 0];
  for (const { name: own, line, executed } of functions) {
    // Consumers know a function by its name, and lcov 1.x ends a name at its first comma.
    let name = oneLine(own).replaceAll(",", ";") || "(anonymous)";
    for (let copy = 1; names.has(name); copy++)
      name = `${name.replace(/ @[\d.]+$/, "")} @${line}${copy > 1 ? `.${names.size}` : ""}`;
    names.add(name);
    places += `FN:${line},${name}\n`;
    counts += `FNDA:${Number(executed)},${name}\n`;
    hit += Number(executed);
  }
  return `${places}${counts}FNF:${functions.length}\nFNH:${hit}\n`;
}

function branchRecords({ branches, listed }: FileEvidence): string {
  if (!listed || branches.length === 0) return "";
  let [text, arm] = ["", 0];
  branches
    .toSorted((a, b) => a.line - b.line)
    .forEach(({ line, taken }, at, all) => {
      arm = all[at - 1]?.line === line ? arm + 1 : 0;
      text += `BRDA:${line},0,${arm},${Number(taken)}\n`;
    });
  return `${text}BRF:${branches.length}\nBRH:${branches.filter(({ taken }) => taken).length}\n`;
}

export function* write(files: readonly FileEvidence[]): Iterable<string> {
  for (const file of files) {
    const counts = countsOf(file);
    let [lines, hit] = ["", 0];
    for (const { line, count } of counts) {
      lines += `DA:${line},${count}\n`;
      hit += count;
    }
    yield `TN:\nSF:${oneLine(file.path)}\n${functionRecords(file)}${branchRecords(file)}`;
    yield `${lines}LF:${counts.length}\nLH:${hit}\nend_of_record\n`;
  }
}
