// The report format of mutation-testing-elements, which Stryker's viewer and dashboard read.
import { unpack } from "../model/int-set.ts";
import { groupBy } from "../model/lists.ts";
import type { Mutant } from "../model/mutation.ts";
import type { Analysis } from "../model/report.ts";

const STATUSES: Record<Mutant["status"], string> = {
  killed: "Killed",
  survived: "Survived",
  timeout: "Timeout",
  "not-covered": "NoCoverage",
  error: "RuntimeError",
};

function languageOf(path: string): string {
  return path.endsWith(".lua") ? "lua" : /\.[cm]?tsx?$/.test(path) ? "typescript" : "javascript";
}

/** Its columns count from 1, and a test is named by its index in report.json. */
function elementOf(mutant: Mutant): object {
  const { id, operator, replacement, advice, cause, line, column, endLine, endColumn } = mutant;
  return {
    id,
    mutatorName: operator,
    replacement,
    description: advice,
    status: STATUSES[mutant.status],
    statusReason: cause,
    location: { start: { line, column: column + 1 }, end: { line: endLine, column: endColumn + 1 } },
    coveredBy: unpack(mutant.reachedBy).map(String),
    killedBy: unpack(mutant.killedBy).map(String),
  };
}

export function renderMutationElements({ report, sources }: Analysis): string {
  const files = [...groupBy(report.mutants ?? [], ({ file }) => file)].map(([path, mutants]) => [
    path,
    { language: languageOf(path), source: sources.get(path) ?? "", mutants: mutants.map(elementOf) },
  ]);
  const testFiles = [...groupBy(report.tests.entries(), ([, { file }]) => file)].map(([path, tests]) => [
    path,
    { tests: tests.map(([index, { name }]) => ({ id: String(index), name })) },
  ]);
  return `${JSON.stringify({
    schemaVersion: "2",
    thresholds: { high: 80, low: 60 },
    framework: { name: "Proofline" },
    files: Object.fromEntries(files),
    testFiles: Object.fromEntries(testFiles),
  })}\n`;
}
