// The records of LCOV 1.x, which 2.x and every other consumer read too.
import type { FileEvidence } from "../../model/file-evidence.ts";
import { unpack } from "../../model/int-set.ts";
import { functionsOf } from "./writer.ts";

const oneLine = (text: string): string => text.replace(/[\r\n]/g, " ");

function functionRecords(file: FileEvidence): string {
  const functions = functionsOf(file);
  const names = new Set<string>();
  let places = "";
  let counts = "";
  let hit = 0;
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
  let text = "";
  let arm = 0;
  branches
    .toSorted((a, b) => a.line - b.line)
    .forEach(({ line, taken }, at, all) => {
      arm = all[at - 1]?.line === line ? arm + 1 : 0;
      text += `BRDA:${line},0,${arm},${Number(taken)}\n`;
    });
  return `${text}BRF:${branches.length}\nBRH:${branches.filter(({ taken }) => taken).length}\n`;
}

/** By `line * 2 + count`. Every file has the low lines, so their text is made once. */
const LOW_LINES: string[] = new Array(1 << 13).fill("");

function lineRecords(file: FileEvidence): string {
  const lines = unpack(file.lines);
  const covered = unpack(file.covered);
  let text = "";
  let hit = 0;
  for (let at = 0, next = 0; at < lines.length; at++) {
    const line = lines[at] as number;
    while (next < covered.length && (covered[next] as number) < line) next++;
    const count = next < covered.length && covered[next] === line ? 1 : 0;
    const code = line * 2 + count;
    const record = LOW_LINES[code] || `DA:${line},${count}\n`;
    if (code < LOW_LINES.length) LOW_LINES[code] = record;
    text += record;
    hit += count;
  }
  return `${text}LF:${lines.length}\nLH:${hit}\n`;
}

export function* write(files: Iterable<FileEvidence>): Iterable<string> {
  for (const file of files) {
    yield `TN:\nSF:${oneLine(file.path)}\n${functionRecords(file)}${branchRecords(file)}${lineRecords(file)}end_of_record\n`;
  }
}
