// What changed between a run and now. The run's paths through the code are out of date for those files alone.
import type { Combined } from "../../../model/combine.ts";
import { hashText } from "../../../model/hash.ts";

export interface History {
  text(path: string): string | undefined;
  /** As `uncommitted` in the evidence has it. */
  stamp(path: string): string | null;
  /** Undefined where git does not know the commit. */
  changedSince(commit: string): string[] | undefined;
}

export interface SinceRun {
  changed: Set<string>;
  /** Every other file is as the run saw it. */
  isExact: boolean;
}

/** Undefined where that cannot be told. */
export function sinceRun(history: History, { files, testFiles, parts }: Combined): SinceRun | undefined {
  const hashed = new Map([...files, ...testFiles].flatMap(({ path, hash }) => (hash === null ? [] : [[path, hash]])));
  const changed = new Set(
    [...hashed.keys()].filter((path) => hashed.get(path) !== hashText(history.text(path) ?? "\0")),
  );
  const runs = parts.filter(({ origin }) => origin !== "input");
  for (const { commit, uncommitted = {} } of runs) {
    const paths = commit === undefined ? [] : history.changedSince(commit);
    if (!paths) return undefined;
    for (const path of [...paths, ...Object.keys(uncommitted)]) {
      const isAsSeen =
        hashed.has(path) || (Object.hasOwn(uncommitted, path) && uncommitted[path] === history.stamp(path));
      if (!isAsSeen) changed.add(path);
    }
  }
  return { changed, isExact: runs.length > 0 && runs.every(({ uncommitted }) => uncommitted) };
}
