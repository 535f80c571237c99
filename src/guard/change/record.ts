import type { Rules } from "../../model/config.ts";
import type { Evidence, Facts } from "../../model/evidence.ts";
import { pack } from "../../model/int-set.ts";
import { groupBy } from "../../model/lists.ts";
import { evidenceOf, sealPart } from "../../model/union.ts";
import type { Verification } from "../../model/verification.ts";

/** The places of the evidence's tests and waivers that are not new. Line 0 stands for a test with no known line. */
export function unchangedIn(
  { parts }: Evidence,
  isNew: (file: string, line?: number) => boolean,
): Verification["unchanged"] {
  const places = parts.flatMap(({ tests, testFiles, mutation }) => [
    ...tests.flatMap(({ file, line, waivers = [] }) => [{ line }, ...waivers].map((at) => ({ file, line: at.line }))),
    ...testFiles.flatMap(({ path, waivers }) => waivers.map(({ line }) => ({ file: path, line }))),
    ...(mutation?.dismissals ?? []),
  ]);
  const old = places.filter(({ file, line }) => !isNew(file, line));
  return [...groupBy(old, ({ file }) => file)].map(([path, here]) => ({
    path,
    lines: pack(here.map(({ line = 0 }) => line)),
  }));
}

/** The rows of a table share a line, so it counts only where the base skipped each that is skipped now. */
export function skippedAtBase(now: Facts, base: Facts): Verification["skippedAtBase"] {
  const skippedIn = ({ tests }: Facts): Facts["tests"] => tests.filter(({ outcome }) => outcome === "skipped");
  const keyOf = ({ file, project, name, repeat }: Facts["tests"][number]): string =>
    JSON.stringify([file, project, name, repeat]);
  const old = new Set(skippedIn(base).map(keyOf));
  return [...groupBy(skippedIn(now), ({ file }) => file)].flatMap(([path, tests]) => {
    const lines = [...groupBy(tests, ({ line = 0 }) => line)].flatMap(([line, rows]) =>
      rows.every((row) => old.has(keyOf(row))) ? line : [],
    );
    return lines.length > 0 ? { path, lines: pack(lines) } : [];
  });
}

/** Adds what `verify` observed as a part of its own, so that its verdict follows from the evidence alone. */
export function withObserved(
  { parts, sources }: Evidence,
  observed: { verification: Verification; rules: Rules; notes: string[] },
): Evidence {
  const noTests = { files: [], testFiles: [], tests: [], scopes: [], faults: [], tools: [] };
  const part = sealPart({ ...noTests, ...observed, suite: "verify", shard: null, attempt: 1, origin: "input" });
  return evidenceOf([...parts, part], sources);
}
