import type { FileEvidence } from "../../model/file-evidence.ts";
import { unpack } from "../../model/int-set.ts";
import { PLACEHOLDER } from "../marks.ts";

/** Gives the file in pieces, so that no large string is built. `omitted` says what failed to collect and is left out. */
export type Writer = (files: Iterable<FileEvidence>, omitted: readonly string[]) => Iterable<string>;

/** Evidence holds sets, so a count is 1 or 0. */
export function countsOf({ lines, covered }: FileEvidence): { line: number; count: number }[] {
  const hit = unpack(covered);
  let next = 0;
  return unpack(lines).map((line) => {
    while ((hit[next] ?? line) < line) next++;
    return { line, count: hit[next] === line ? 1 : 0 };
  });
}

export function functionsOf(file: FileEvidence): FileEvidence["functions"] {
  return file.listed ? file.functions : [{ name: PLACEHOLDER, line: 1, endLine: null, executed: false }];
}
