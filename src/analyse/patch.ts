import type { Patch } from "../model/report.ts";
import type { AnalyseOptions } from "./options.ts";
import type { Coverage } from "./states.ts";

/** What became of the changed lines. Those that are not coverable count nowhere. */
export function patchOf(coverage: Coverage, { base, lines }: NonNullable<AnalyseOptions["patch"]>): Patch {
  const files = coverage.files.flatMap(({ path, lines: { covered, missed } }, index) => {
    if (!lines.has(path)) return [];
    const changed = new Set(lines.get(path));
    const idle = new Set(coverage.notRun[index]);
    const file = {
      path,
      covered: covered.filter((line) => changed.has(line)),
      missed: missed.filter((line) => changed.has(line) && !idle.has(line)),
      notRun: missed.filter((line) => changed.has(line) && idle.has(line)),
    };
    return file.covered.length + file.missed.length + file.notRun.length > 0 ? [file] : [];
  });
  const sum = (kind: "covered" | "missed" | "notRun"): number =>
    files.reduce((all, file) => all + file[kind].length, 0);
  return { base, covered: sum("covered"), missed: sum("missed"), notRun: sum("notRun"), files };
}
