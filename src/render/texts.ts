// Each file's share of the dashboard's data: its text, who ran its lines, and what its tests did.
import { type Run, runsByFile } from "../analyse/queries/line-index.ts";
import { pack, unpack } from "../model/int-set.ts";
import { groupBy } from "../model/lists.ts";
import type { Analysis } from "../model/report.ts";
import type { TestEvidence } from "../model/test-evidence.ts";
import type { Coverage, TestDetail, Text } from "./chunks.ts";
import { fingerprintOf, linesOf, linesOfTest } from "./fingerprint.ts";

function coverageOf({ report, facts }: Analysis, index: number, runs: Run[]): Coverage {
  const { covered = [], missed = [] } = report.files[index]?.lines ?? {};
  const { loaded = "", branches = [] } = facts.files[index] ?? {};
  const partial = [...groupBy(branches, ({ line }) => line)].flatMap(([line, all]): Coverage["partial"] => {
    const untaken = all.filter(({ taken }) => !taken).map(({ key }) => key);
    return untaken.length > 0 ? [[line, all.length, untaken]] : [];
  });
  return { covered: pack(covered), missed: pack(missed), loaded, partial, runs };
}

function detailOf(test: TestEvidence, lines: string[] | undefined, source: boolean): TestDetail {
  const { checks, contacts, leaks, error, timeout, trace, unreached, expectedFailure, line, endLine, grain } = test;
  const own = grain === "file" ? lines : line === undefined ? undefined : lines && linesOfTest(lines, line, endLine);
  const fingerprint = own && fingerprintOf(own.join(""));
  const detail = { checks, error, contacts, leaks, timeout, trace, unreached, expectedFailure, fingerprint };
  if (source) return detail;
  // A failure's message and stack quote the values that were compared.
  return {
    ...detail,
    checks: checks.map(({ text: _, ...check }) => check),
    error: error && { message: "", at: error.at },
  };
}

/** Source files first, in the report's order, then test files. */
export function textsOf(analysis: Analysis, source: boolean): Text[] {
  const { report, facts, sources } = analysis;
  const runs = runsByFile(facts);
  const texts = new Map<string, Text>();
  const hashes = new Map([...facts.testFiles, ...facts.files].map(({ path, hash }) => [path, hash?.slice(0, 12)]));
  const textAt = (path: string): Text => {
    const text = texts.get(path) ?? { path, hash: hashes.get(path), source: source ? sources.get(path) : undefined };
    texts.set(path, text);
    return text;
  };
  report.files.forEach(({ path }, index) => {
    textAt(path).coverage = coverageOf(analysis, index, runs[index] ?? []);
  });
  for (const { path } of facts.testFiles) textAt(path);
  for (const [path, tests] of groupBy(facts.tests.entries(), ([, test]) => test.file)) {
    const whole = sources.get(path);
    const lines = whole === undefined ? undefined : linesOf(whole);
    textAt(path).tests = Object.fromEntries(tests.map(([index, test]) => [index, detailOf(test, lines, source)]));
  }
  return [...texts.values()];
}

/** Indexes into the report's functions, for a test that the report does not list. */
export function enteredBy(test: TestEvidence, firstFunctions: readonly number[]): number[] {
  return (test.touches ?? []).flatMap(({ file, functions }) =>
    unpack(functions).map((index) => (firstFunctions[file] ?? 0) + index),
  );
}
