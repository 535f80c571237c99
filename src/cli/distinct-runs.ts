// A copy of a report is no second run, and counting it as one would make a spread of nothing.
import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UsageError } from "../model/errors.ts";
import { hashText } from "../model/hash.ts";
import type { Run } from "../mutate/targets/compare-writers.ts";
import { stampFile } from "../system/uncommitted.ts";
import { EVIDENCE_FILE, WRITTEN_FILE } from "./out-folder.ts";

/** Two runs of the same tests give the same report.json. These files beside it hold times, and so differ. */
const TIMED_FILES = [EVIDENCE_FILE, WRITTEN_FILE];

function readMarks({ name, report }: Run) {
  const file = realpathSync.native(statSync(name).isDirectory() ? join(name, "report.json") : name);
  const isTimed = !report.writing && basename(file) === "report.json";
  return {
    name,
    file,
    content: report.writing?.run ?? hashText(JSON.stringify(report)),
    times: isTimed ? TIMED_FILES.map((each) => stampFile(dirname(file), each)) : [],
  };
}

export function checkDistinct(runs: Run[]): void {
  const all = runs.map(readMarks);
  for (const [at, { name, file, content, times }] of all.entries()) {
    for (const other of all.slice(0, at).filter((each) => each.content === content)) {
      if (other.file === file) throw new UsageError(`${name} is given twice. Each report must be a run of its own.`);
      if (times.some((stamp, index) => stamp && other.times[index] && stamp !== other.times[index])) continue;
      throw new UsageError(
        `${name} is a copy of ${other.name}: nothing shows that it is a second run. Make each run with an --out of its own, and give those folders.`,
      );
    }
  }
}
