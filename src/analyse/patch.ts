import type { Facts } from "../model/evidence.ts";
import { groupBy } from "../model/lists.ts";
import type { Patch } from "../model/report.ts";
import type { AnalyseOptions } from "./options.ts";
import { idleOneLiners } from "./queries/idle-functions.ts";
import type { Coverage } from "./states.ts";

/** What became of the changed lines. Those that are not coverable count nowhere. */
export function patchOf(
  coverage: Coverage,
  facts: Facts,
  { base, lines }: NonNullable<AnalyseOptions["patch"]>,
): Patch {
  const oneLiners = groupBy(idleOneLiners(coverage.functions), ({ file }) => file);
  const files = coverage.files.flatMap(({ path, lines: { covered, missed } }, index) => {
    if (!lines.has(path)) return [];
    const changed = new Set(lines.get(path));
    const idle = new Set(coverage.notRun[index]);
    const untaken = facts.files[index]?.branches.filter(({ taken }) => !taken) ?? [];
    const unfinished = new Set([...untaken, ...(oneLiners.get(path) ?? [])].map(({ line }) => line));
    const partial = covered.filter((line) => changed.has(line) && unfinished.has(line));
    const file = {
      path,
      covered: covered.filter((line) => changed.has(line)),
      missed: missed.filter((line) => changed.has(line) && !idle.has(line)),
      notRun: missed.filter((line) => changed.has(line) && idle.has(line)),
      ...(partial.length > 0 && { partial }),
    };
    return file.covered.length + file.missed.length + file.notRun.length > 0 ? [file] : [];
  });
  const sum = (kind: "covered" | "missed" | "notRun" | "partial"): number =>
    files.reduce((all, file) => all + (file[kind]?.length ?? 0), 0);
  const partial = sum("partial");
  return {
    base,
    covered: sum("covered"),
    missed: sum("missed"),
    notRun: sum("notRun"),
    ...(partial > 0 && { partial }),
    files,
  };
}
