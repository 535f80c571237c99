// A runner's `internals.ts` lists the private names that we rely on. These say so when one is gone, or may be.
import type { LogRecord } from "../collect/records.ts";

/** Those of the dotted paths that lead to nothing in `value`, each under `label`. */
export function missingNames(label: string, value: unknown, paths: readonly string[]): string[] {
  const isThere = (path: string): boolean =>
    path.split(".").reduce((at, key) => (at as Record<string, unknown> | undefined)?.[key], value) !== undefined;
  return paths.filter((path) => !isThere(path)).map((path) => `${label}.${path}`);
}

export function describeMissing(runner: string, names: readonly string[]): string {
  const nextStep = "Upgrade Proofline, or use `proofline report` on the runner's own coverage files.";
  return `${runner} has no ${names.join(", ")}, which Proofline relies on, so its facts would not be sure. ${nextStep}`;
}

/** It makes the run INCONCLUSIVE. */
export function missingFault(runner: string, names: readonly string[]): LogRecord {
  return { type: "fault", kind: "run", message: describeMissing(runner, names) };
}

/** For a process of a mutation engine, whose last words are given as the cause of an INCONCLUSIVE run. */
export function exitIfMissing(runner: string, names: readonly string[]): void {
  if (names.length === 0) return;
  console.error(describeMissing(runner, names));
  process.exit(1);
}

export function versionNotes(title: string, version: string, newestTested: number): LogRecord[] {
  if (Number.parseInt(version, 10) <= newestTested) return [];
  const message = `${title} ${version} is newer than the ${newestTested}.x that this Proofline was tested with. If a fact looks wrong, upgrade Proofline.`;
  return [{ type: "note", message }];
}
